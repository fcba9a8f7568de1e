"""Where the files that are not Python modules live, in a checkout and in an installed wheel."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_ROOT = _PACKAGE / "_bundled" if (_PACKAGE / "_bundled").is_dir() else _PACKAGE.parent

TEMPLATES = _ROOT / "templates"
STATIC = _ROOT / "static"
DATASETS = _ROOT / "datasets"
MIGRATIONS = _ROOT / "migrations"
GUEST = _PACKAGE / "guest"
