"""Names for tests, from what they ask."""

from collections.abc import Iterator, Sequence

from refactorgpt.analysis import naming, sameness, words
from refactorgpt.analysis.skeleton import Form, Node
from refactorgpt.analysis.words import Words

MEASURES = ("length", "size", "isEmpty")


def of_choices(parts: Sequence[Node]) -> Words:
    """For `x == A || x == B`."""
    pairs = [sides(part) for part in parts]
    if not all(pairs) or len({sameness.fingerprint(pair[0]) for pair in pairs}) > 1:
        return ()
    values = [_value(pair[1]) for pair in pairs]
    if all(isinstance(value, str) and value.isspace() for value in values):
        return ("is", "whitespace", *["char"] * (pairs[0][0].type == "char"))
    if all(pair[1].form is Form.LITERAL for pair in pairs):
        is_consent = {"yes", "true"} <= {str(value).lower() for value in values}
        return ("is", "affirmative") if is_consent else ()
    names = [words.split(pair[1].name) for pair in pairs]
    if shared := words.shared(names):
        return ("is", *shared)
    return ("is", *" or ".join(map(" ".join, names)).split()) if len(names) < 4 and all(names) else ()


def of_guarded(parts: Sequence[Node], is_negated: bool) -> Words:
    """For one question about a value, beside tests that the value is there at all, as in `x != null && x.isOpen()`.

    If `is_negated`, the parts say the opposite, and the name is for their negation.
    """
    checked = [side for part in parts if (side := _null_tested(part, "==" if is_negated else "!="))]
    measured = [part for part in parts if part.form is Form.COMPARE and part["left"].name in MEASURES]
    asked = [part for part in parts if part not in measured and not _null_tested(part, part.operator)]
    if len(asked) != 1 or len(checked) + len(measured) + 1 != len(parts) or (asked[0].form is Form.NOT) != is_negated:
        return ()
    call = asked[0]["operand"] if is_negated else asked[0]
    subjects = [*checked, *(part["left"].get("owner") for part in measured), call.get("owner")]
    if call.form is not Form.CALL or not all(subjects) or len({sameness.fingerprint(s) for s in subjects if s}) > 1:
        return ()
    if affix := of_affix(call):
        return (
            ("has", "text", "after" if call.name == "startsWith" else "before", *affix) if measured else ("has", *affix)
        )
    subject, question = naming.of_thing(call["owner"]), words.split(call.name)
    if measured or not subject or call.all("argument"):
        return ()
    return ("is", *subject, *question[1:]) if question[0] == "is" else (*subject, *question)


def of_affix(call: Node) -> Words:
    """`opt prefix`, from `x.startsWith(DEFAULT_OPT_PREFIX)`."""
    if call.form is not Form.CALL or call.name not in ("startsWith", "endsWith") or not call["argument"].name.isupper():
        return ()
    named = tuple(word for word in words.split(call["argument"].name) if word != "default")
    end = "prefix" if call.name == "startsWith" else "suffix"
    return named if end in named else (*named, end)


def of_consequence(statements: Sequence[Node]) -> Iterator[Words]:
    """For a whole test, from the one thing that it leads to."""
    value = statements[0].get("value") if len(statements) == 1 else None
    if not value or value.form is not Form.CALL:
        return
    named = words.split(value.name)
    if statements[0].form is Form.THROW and value.operator and not value.type.startswith("java.") and named[2:]:
        yield ("is", *named[:-1])
    elif statements[0].form is Form.EVALUATE and not value.get("owner") and named[1:] and named[0] in words.VERBS:
        yield ("should", *named)


def sides(test: Node) -> tuple[Node, ...]:
    """What is tested, and the constant that it must equal."""
    is_equality = test.operator == "==" or (test.form is Form.CALL and test.name.startswith("equals"))
    if not is_equality or len(test.children) != 2:
        return ()
    subject, constant = sorted(test.children, key=_is_constant)
    return (subject, constant) if _is_constant(constant) and not _is_constant(subject) else ()


def _is_constant(node: Node) -> bool:
    return node.value is not None or (node.form in (Form.NAME, Form.MEMBER) and node.name.isupper())


def _value(node: Node) -> object:
    return node.origin.symbol.constant if node.origin.symbol else node.value


def _null_tested(test: Node, operator: str) -> Node | None:
    is_null_test = (
        test.form is Form.COMPARE and test.operator == operator and test["right"].origin.kind == "NULL_LITERAL"
    )
    return test["left"] if is_null_test else None
