"""Small Java classes, and what project mode makes of them."""

import pytest

from refactorgpt.engine.restrictions import Restrictions
from refactorgpt.projects.backends.file_engine import FileEngine
from refactorgpt.smells import facts


def java(*members):
    body = "\n\n".join("\n".join(f"    {line}" for line in member.split("\n")) for member in members)
    return f"import java.util.*;\n\npublic class A {{\n{body}\n}}\n"


def planned(product, code, only_refines=True):
    """Smells are mended last, and the moves before could take them away in another manner."""

    def smells_in(text):
        return facts.read("", text, product.java.tree(text)).smells

    return FileEngine(product.java, Restrictions(code), pytest.fail, smells_in=smells_in).plan(code, only_refines).whole
