"""Brings two versions of a Java file to their normal forms."""

from collections.abc import Mapping

from refactorgpt.checker.structure.graph import NormalForm
from refactorgpt.checker.structure.java.outline import Outline
from refactorgpt.checker.structure.java.statements import Statements
from refactorgpt.languages.java.tree import JavacNode, Symbol

LOOKS_AT_ITSELF = (
    *(
        "java.lang.reflect.",
        "java.lang.invoke.",
        "java.lang.ref.",
        "java.lang.StackWalker",
        "java.lang.StackTraceElement",
    ),
    *("java.lang.Class.getDeclared", "java.io.ObjectOutputStream", "java.lang.Object.finalize"),
)
Version = tuple[str, JavacNode, Mapping[JavacNode, int]]
"""Its text, its tree, and the number of each of its sites."""


def forms_of(before: Version, after: Version) -> tuple[NormalForm, NormalForm] | None:
    """Raises Unsupported."""
    old, new = (
        Outline(code, unit, other[1], sites) for (code, unit, sites), other in ((before, after), (after, before))
    )
    return None if old.uses(*LOOKS_AT_ITSELF) else (_form(old), _form(new))


def _form(outline: Outline) -> NormalForm:
    form = NormalForm(outline=outline.shape)
    for owner, node in outline.classes.items():
        for is_static in (True, False):
            members = [each for each in node.all("members") if _initialises(each, is_static, outline.code)]
            if members or outline.is_shared(owner):
                form.graphs[owner.key, is_static] = Statements(outline, None).initialisers(owner, members)
    waiting = [symbol for symbol, node in outline.members.items() if node.kind == "METHOD" and node.get("body")]
    while method := next((each for each in waiting if _stands_alone(each, outline)), None):
        waiting.remove(method)
        annotations = (part.type for part in outline.members[method].walk() if part.kind == "ANNOTATION")
        header = method.erasure, *sorted(set(annotations) - {"java.lang.Override", "java.lang.SuppressWarnings"})
        outline.on_private = lambda name: None
        name = outline.spelling(method)
        form.graphs[name] = Statements(outline, header).method(method)
        form.graphs[name].private = name[0] if "private" in method.flags and method.type != "void" else None
    return form


def _stands_alone(method: Symbol, outline: Outline) -> bool:
    return method in outline.named or not outline.is_a_mere_helper(method)


def _initialises(member: JavacNode, is_static: bool, code: str) -> bool:
    if member.kind == "BLOCK":
        return code.startswith("static", member.start) == is_static
    field = member.symbol if member.kind == "VARIABLE" and member.get("initializer") else None
    return field is not None and field.static == is_static and not (is_static and field.constant is not None)
