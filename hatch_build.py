"""Bundles the editor whenever the package is built or installed. The page works without it, as a plain textarea."""

import asyncio
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

NODE = "nodejs 22.*"


class EditorHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        try:
            with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as spare:
                _bundle(Path(self.root, "editor"), Path(spare))
        except Exception as error:  # rattler's errors share no base class.
            self.app.display_warning(f"The editor could not be bundled, so the page will use a plain textarea: {error}")


def _bundle(source: Path, spare: Path) -> None:
    path = os.environ.get("PATH", "")
    if not shutil.which("npm"):
        asyncio.run(_fetch_node(spare))
        path = os.pathsep.join([str(spare / "node" / "bin"), str(spare / "node"), path])
    for command in (["install"], ["run", "build"]):
        npm = shutil.which("npm", path=path) or "npm"
        subprocess.run([npm, *command], cwd=source, env={**os.environ, "PATH": path}, check=True, timeout=300)


async def _fetch_node(spare: Path) -> None:
    import rattler

    gateway = rattler.Gateway(cache_dir=spare)
    records = await rattler.solve(
        ["conda-forge"], [NODE], gateway=gateway, virtual_packages=rattler.VirtualPackage.detect()
    )
    await rattler.install(records, spare / "node", cache_dir=spare, show_progress=False)
