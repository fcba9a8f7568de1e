"""Loops that look for something: whether it is there, where, or which item is the greatest."""

from collections import Counter

from refactorgpt.analysis import sameness
from refactorgpt.analysis.conditions import equality
from refactorgpt.analysis.effects import is_pure
from refactorgpt.analysis.loops import count_of, entry, length_key, measured
from refactorgpt.analysis.skeleton import Form, Node, Variable, always_leaves
from refactorgpt.analysis.source import Edit
from refactorgpt.languages.dialect import Code
from refactorgpt.languages.idioms import Query
from refactorgpt.techniques.substitute_algorithm.place import Place, Substitution


def search(place: Place) -> Substitution | None:
    test, actions = place.filtered()
    if not test or not place.walk or place.walk.first or not actions or not actions[0].get("value"):
        return None
    action, found = actions[0], actions[0]["value"]
    stops = len(actions) == 2 and actions[1].form is Form.BREAK and not actions[1].name
    ending = place.statement.following[:1]
    if action.form is Form.RETURN and ending and ending[0].form is Form.RETURN and ending[0].children:
        code = _answer(place, test, found, ending[0]["value"], None)
        return Substitution("searches", [place.statement, *ending], place.dialect.give(code.text)) if code else None
    setting = place.setting(action.assigned)
    if setting and (stops or (len(actions) == 1 and isinstance(found.value, bool) and is_pure(test))):
        return place.assign(setting, _answer(place, test, found, setting["value"], action.assigned), "searches")
    return None


def extreme(place: Place) -> Substitution | None:
    test, actions = place.filtered()
    best = actions[0].assigned if test and len(actions) == 1 else None
    setting = place.setting(best)
    if not test or not best or not setting or not place.walk:
        return None
    start, value = setting["value"], actions[0]["value"]
    if test.form is Form.OR and len(test.children) == 2 and start.type == "None":
        unset, test = test.children
        if unset.operator not in ("is", "==") or unset["left"].variable is not best or unset["right"].type != "None":
            return None
    if test.operator not in ("<", ">") or not is_pure(test):
        return None
    new, old = test.children[:: -1 if any(node.variable is best for node in test["left"].walk()) else 1]
    word = "max" if (test.operator == ">") == (new is test["left"]) else "min"
    key = None if old.variable is best and sameness.same(new, value) else place.code(new)
    if key and (value not in place.walk.items or key != _with(place, old, best, place.item)):
        return None
    first = entry(start)
    from_first = first is not None and sameness.same(first[0], place.walk.source) and first[1].value == 0
    query = place.query(None, value, best)
    if not query or (first and (not from_first or query.value)) or (place.walk.first and not from_first):
        return None
    if best.type and value.type not in (best.type, "java.lang.Integer"):
        return None
    code = place.idioms.extreme(
        query, word, None if from_first and _has_items(setting, place.walk.source) else start, key
    )
    return place.assign(setting, code, f"looks for the {'greatest' if word == 'max' else 'least'} item")


def pairs(place: Place) -> Substitution | None:
    """Two loops that compare every item with every later one, to see whether any two are equal."""
    loop, outer = place.statement, count_of(place.statement)
    nested = loop["body"].children if outer else []
    inner = count_of(nested[0]) if len(nested) == 1 else None
    checks = nested[0]["body"].children if inner else []
    if not outer or not inner or len(checks) != 1 or checks[0].form is not Form.IF or len(checks[0].children) != 2:
        return None
    sides = [entry(side) for side in equality(checks[0]["test"]) or ()]
    endings = [*checks[0]["then"].children, *loop.following[:1]]
    if len(sides) != 2 or not sides[0] or not sides[1] or [e.form for e in endings] != [Form.RETURN] * 2:
        return None
    whole = Counter({length_key(sides[0][0]): 1})
    covers = not +outer.start and inner.start == Counter({outer.index: 1, 1: 1}) and inner.stop == whole
    covers = covers and outer.stop in (whole, Counter({**whole, 1: -1})) and sameness.same(sides[0][0], sides[1][0])
    answers = [value.value for ending in endings for value in ending.children]
    if (
        not covers
        or {sides[0][1].variable, sides[1][1].variable} != {outer.index, inner.index}
        or set(map(repr, answers)) != {"True", "False"}
    ):
        return None
    code = place.idioms.has_duplicates(sides[0][0])
    text = code and place.dialect.give(code.text if answers[0] else code.text.replace(" < ", " == "))
    return (
        Substitution("compares every pair of items to find a repeat", [loop, endings[1]], text, gain=4, is_faster=True)
        if text
        else None
    )


def _answer(place: Place, test: Node, found: Node, otherwise: Node, own: Variable | None) -> Code | None:
    assert place.walk
    idioms, source, query = place.idioms, place.walk.source, place.query(test, None, own)
    sides = equality(test) or ()
    needles = [
        side
        for side in sides
        if not any(side.contains(item) for item in place.walk.items) and not place.walk.uses_index(side)
    ]
    needle = (
        needles[0] if len(needles) == 1 and any(side in place.walk.items for side in sides) and is_pure(test) else None
    )
    if {repr(found.value), repr(otherwise.value)} == {"True", "False"}:
        if needle and (code := idioms.contains(source, needle)):
            return code if found.value else place.dialect.invert(code)
        if query and not found.value:
            edits = [Edit(item.start, item.end, place.item) for item in place.walk.items if test.contains(item)]
            query = Query(source, query.item, query.item_type, place.dialect.negate(test, edits))
        return idioms.matches(query, every=not found.value) if query else None
    if needle and place.walk.index and found.variable is place.walk.index and otherwise.value == -1:
        return idioms.position(source, needle)
    query = place.query(test, found, own)
    return (
        idioms.first(query, otherwise)
        if query and otherwise.form is Form.LITERAL and found.form is not Form.LITERAL
        else None
    )


def _with(place: Place, node: Node, variable: Variable, name: str) -> Code:
    return place.dialect.code(
        node, [Edit(part.start, part.end, name) for part in node.walk() if part.variable is variable]
    )


def _has_items(statement: Node, source: Node) -> bool:
    """Whether a guard above has already left if it is empty."""
    for guard in statement.preceding:
        if guard.form is Form.IF and always_leaves(guard["then"].children):
            for test in guard["test"].children if guard["test"].form is Form.OR else [guard["test"]]:
                is_zero = test.operator == "==" and test["right"].value == 0
                asked = (
                    measured(test["left"])
                    if is_zero
                    else test.children[0]
                    if test.form is Form.NOT or test.name == "isEmpty"
                    else None
                )
                if asked and sameness.same(asked, source):
                    return True
    return False
