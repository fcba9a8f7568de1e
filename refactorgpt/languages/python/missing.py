"""What a Python program uses that is not here, or that leads outside."""

import ast
import builtins
import functools
import importlib
import symtable
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from refactorgpt.languages.python import syntax

OUTSIDE = frozenset(
    "socket socketserver ssl smtplib imaplib poplib ftplib telnetlib xmlrpc webbrowser urllib.request http.client "
    "http.server sqlite3 dbm subprocess multiprocessing pty tkinter turtle curses winsound winreg msvcrt os.system "
    "os.popen os.startfile requests httpx aiohttp urllib3 websockets boto3 botocore paramiko psycopg psycopg2 pymysql "
    "MySQLdb mysql pymongo redis pika selenium pygame PyQt5 PyQt6 PySide6 serial".split()
)
BESIDE = ("logging", "argparse", "getpass", "os.environ", "os.getenv")
"""These run here, but what they do or answer is seen only if they are stood in for with the rest."""
MODULES = frozenset(
    "os sys re json math time datetime random itertools functools collections operator copy string logging typing "
    "subprocess shutil glob csv hashlib base64 textwrap struct io asyncio traceback warnings uuid heapq bisect "
    "statistics decimal pathlib tempfile pickle socket sqlite3 threading inspect contextlib dataclasses enum".split()
)
HOMES = {
    "collections": "defaultdict OrderedDict Counter deque namedtuple",
    "datetime": "datetime date timedelta timezone",
    "decimal": "Decimal",
    "pathlib": "Path",
    "functools": "partial wraps reduce lru_cache",
    "itertools": "chain islice groupby zip_longest",
    "operator": "itemgetter attrgetter",
    "copy": "deepcopy",
    "contextlib": "contextmanager asynccontextmanager suppress",
    "dataclasses": "dataclass",
    "typing": "cast Any Optional Union List Dict Set Tuple Callable Iterable Iterator Sequence Mapping",
    "time": "sleep",
}
"""Where the usual names come from, which a function that was cut from its file no longer says."""
GIVEN = {*vars(builtins), "__file__", "__builtins__", "__annotations__", "__class__", "exit", "quit"}


@dataclass(frozen=True)
class Missing:
    names: tuple[str, ...]
    modules: tuple[str, ...]
    """Dotted. One may be a part of a module that is here, as `os.system` is."""
    imports: tuple[str, ...]
    """Statements that supply the other names from the standard library."""
    receivers: tuple[str, ...]
    """`self` and `cls`, where methods came without their class."""

    @property
    def named(self) -> tuple[str, ...]:
        return (*self.receivers, *self.modules, *self.names)


@functools.lru_cache(maxsize=16)
def missing_in(code: str, here: frozenset[str]) -> Missing:
    """`here` has the modules that can be imported."""
    tree = syntax.parse(code)
    imported = list(_imported(tree))
    unbound = _unbound(code)
    stars = [name.removesuffix(".*") for name in imported if name.endswith(".*")]
    if stars and not any(_absent(name, here) for name in stars):
        unbound = []
    imports = {name: statement for name in unbound if (statement := _usual_import(name, tree))}
    paths = [ast.unparse(node) for node in syntax.walk(tree) if isinstance(node, ast.Attribute)]
    used = [*imported, *(name for name, statement in imports.items() if statement.startswith("import"))]
    modules = [_absent(name, here) for name in used] + [path for path in paths if path in OUTSIDE]
    if ":memory:" in code:
        modules = [name for name in modules if name != "sqlite3"]
    functions = (node for node in tree.body if isinstance(node, syntax.Definition))
    firsts = [first.arg for function in functions for first in function.args.args[:1]]
    return Missing(
        tuple(name for name in unbound if name not in imports),
        tuple(dict.fromkeys(filter(None, modules))),
        tuple(imports.values()),
        tuple(name for name in ("self", "cls") if name in firsts),
    )


def _imported(node: ast.AST) -> Iterator[str]:
    """An import whose failure is handled may fail here too."""
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        module = "." * node.level + (node.module or "")
        yield from (f"{module}.{alias.name}" if node.module else module for alias in node.names)
    handlers = (ast.unparse(each.type) if each.type else "" for each in getattr(node, "handlers", ()))
    is_optional = any("ImportError" in text or "ModuleNotFound" in text for text in handlers)
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr) and not (is_optional and child in getattr(node, "body", ())):
            yield from _imported(child)


def _absent(name: str, here: Collection[str]) -> str | None:
    """The module, or the part of one, that must be stood in for when this is imported."""
    if name.startswith("."):
        dots = name[: len(name) - len(name.lstrip("."))]
        return None if "." in here else dots + name.lstrip(".").partition(".")[0]
    parts = name.split(".")
    if parts[0] not in here:
        return parts[0]
    return next((start for start in (parts[0], ".".join(parts[:2])) if start in OUTSIDE), None)


def _unbound(code: str) -> list[str]:
    tables = [symtable.symtable(code, syntax.FILENAME, "exec")]
    for table in tables:
        tables += table.get_children()
    bound = {each.get_name() for each in tables[0].get_symbols() if each.is_assigned() or each.is_imported()}
    symbols = (each for table in tables for each in table.get_symbols() if each.is_global())
    names = (each.get_name() for each in symbols if each.is_referenced() or each.is_declared_global())
    tree = syntax.parse(code)
    unwanted = bound | GIVEN | _only_in_hints(tree) | _tried(tree)
    return [name for name in dict.fromkeys(names) if name not in unwanted]


def _tried(tree: ast.Module) -> set[str]:
    """A name whose absence is handled, as that of Python 2's `unicode` often is, may be absent here too."""
    tries = (node for node in syntax.walk(tree) if isinstance(node, ast.Try))
    trials = (
        node for node in tries if any(each.type and ast.unparse(each.type) == "NameError" for each in node.handlers)
    )
    return {
        each.id for node in trials for part in node.body for each in syntax.walk(part) if isinstance(each, ast.Name)
    }


def _only_in_hints(tree: ast.Module) -> set[str]:
    """Hints are not worked out if the program says so. Otherwise their names are as missing as any."""
    is_lazy = any(getattr(node, "module", "") == "__future__" for node in tree.body)
    hints = (getattr(node, field, None) for node in syntax.walk(tree) for field in ("annotation", "returns"))
    inside = {node for hint in hints if hint and is_lazy for node in syntax.walk(hint)}
    names = [node for node in syntax.walk(tree) if isinstance(node, ast.Name)]
    return {node.id for node in names if node in inside} - {node.id for node in names if node not in inside}


def _usual_import(name: str, tree: ast.Module) -> str | None:
    """Only if all that the code asks of the name is there."""
    attributes = [
        n.attr for n in syntax.walk(tree) if isinstance(n, ast.Attribute) and getattr(n.value, "id", "") == name
    ]
    mentions = sum(isinstance(node, ast.Name) and node.id == name for node in syntax.walk(tree))
    if name in MODULES and mentions == len(attributes):
        module = importlib.import_module(name)
        if all(hasattr(module, attribute) for attribute in attributes):
            return f"import {name}"
    home = next((home for home, names in HOMES.items() if name in names.split()), None)
    if home and all(hasattr(getattr(importlib.import_module(home), name), each) for each in attributes):
        return f"from {home} import {name}"
    return None
