"""Prints what the host must know of the interpreter that runs this."""

import json
import os
import pkgutil
import platform
import sys

if __name__ == "__main__":
    if sys.hexversion < 0x030B0000:
        sys.exit("too old")
    modules = {module.name for module in pkgutil.iter_modules()} | set(sys.stdlib_module_names)
    folders = [folder for folder in sys.path if os.path.isdir(folder)]
    # A namespace package is a bare folder, which pkgutil does not list.
    modules |= {name for folder in folders for name in os.listdir(folder) if name.isidentifier()}
    facts = {"version": platform.python_version(), "prefix": sys.prefix, "base_prefix": sys.base_prefix}
    facts["base_executable"] = getattr(sys, "_base_executable", sys.executable)
    print(json.dumps({**facts, "path": folders, "modules": sorted(modules)}))
