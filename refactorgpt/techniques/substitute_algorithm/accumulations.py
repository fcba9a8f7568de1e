"""Loops that build one value: a sum, a count, a collection, a text."""

from collections import Counter
from dataclasses import replace

from refactorgpt.analysis.effects import is_pure
from refactorgpt.analysis.loops import as_sum, entry, length_key
from refactorgpt.analysis.skeleton import Form, Node, Variable
from refactorgpt.analysis.source import Edit
from refactorgpt.techniques.substitute_algorithm.place import Place, Substitution, is_empty

Addition = tuple[Variable, Node]


def total(place: Place) -> Substitution | None:
    test, actions = place.filtered()
    added = _addition(actions[0]) if len(actions) == 1 and place.walk and not place.walk.first else None
    setting = added and place.setting(added[0])
    if not added or not setting or repr(setting["value"].value) != "0":
        return None
    counts = repr(added[1].value) == "1"
    query = place.query(test, None if counts else added[1], added[0])
    if query and counts:
        return place.assign(setting, place.idioms.count(query, added[0].type), "counts items")
    return place.assign(setting, place.idioms.total(query, added[0].type), "adds up items") if query else None


def collection(place: Place) -> Substitution | None:
    test, actions = place.filtered()
    if len(actions) != 1 or not place.walk or place.walk.first:
        return None
    action = actions[0]
    call = action["value"] if action.form is Form.EVALUATE else None
    if call and call.name in ("append", "add") and [child.role for child in call.children] == ["owner", "argument"]:
        whole, key, value = call["owner"], None, call["argument"]
    elif action.form is Form.ASSIGN and not action.operator and action["target"].form is Form.INDEX:
        whole, key, value = action["target"]["owner"], action["target"]["key"], action["value"]
    else:
        return None
    setting = place.setting(whole.variable)
    if not setting or not is_empty(empty := setting["value"]) or "Builder" in whole.type:
        return None
    if test and value in place.walk.items and _is_absent(test, whole, place.walk.items):
        gain = 2.5 if value.type or place.walk.source.type else 1.5
        return place.assign(
            setting,
            place.idioms.distinct(place.walk.source, empty),
            "drops repeated items, and searches its result for each",
            gain,
            True,
        )
    query = place.query(test, value, whole.variable)
    if not query or (key and not (place.query(None, key, whole.variable) and is_pure(key, value))):
        return None
    query = replace(query, value=query.value or place.code(value)) if key else query
    code = place.idioms.collect(query, empty, place.code(key) if key else None)
    return place.assign(
        setting, code, "filters items" if test else "copies or converts items", 2.2 if is_pure(value) else 0.8
    )


def text(place: Place) -> Substitution | None:
    if not place.walk or place.walk.first:
        return None
    test, actions = place.filtered()
    separator = None
    if not test and len(actions) == 2:
        guard, action = actions if actions[0].form is Form.IF else actions[::-1]
        between = (
            _addition(guard["then"].children[0])
            if guard.form is Form.IF and len(guard.children) == 2 and len(guard["then"].children) == 1
            else None
        )
        if (
            not between
            or not isinstance(between[1].value, str)
            or not _separates(place, guard["test"], guard is actions[0])
        ):
            return None
        separator, actions = between, [action]
    added = _addition(actions[0]) if len(actions) == 1 else None
    setting = added and place.setting(added[0])
    if not added or not setting or (separator and separator[0] is not added[0]):
        return None
    edits = (
        _from_builder(place, added[0]) if is_empty(setting["value"]) else [] if setting["value"].value == "" else None
    )
    query = place.query(test, added[1], added[0])
    if edits is None or not query or (separator and separator[1].type == "char"):
        return None
    found = place.assign(
        setting, place.idioms.join(query, place.dialect.source.text(separator[1]) if separator else '""'), "joins texts"
    )
    return found and replace(found, edits=[*found.edits, *edits])


def reversal(place: Place) -> Substitution | None:
    body = place.walk.body if place.walk and not place.walk.first else []
    value = body[0].get("value") if len(body) == 1 else None
    if not value or not place.walk:
        return None
    given = value.all("argument")
    if (
        body[0].assigned
        and value.operator == "+"
        and value["left"] in place.walk.items
        and value["right"].variable is body[0].assigned
    ):
        setting = place.setting(body[0].assigned)
    elif value.name == "insert" and len(given) == 2 and given[0].value == 0 and given[1] in place.walk.items:
        setting = place.setting(value["owner"].variable)
    else:
        return None
    if not setting or not (setting["value"].value == "" or is_empty(setting["value"])):
        return None
    return place.assign(
        setting,
        place.idioms.reverse(place.walk.source, setting["value"]),
        "reverses items, and copies all of them for each",
        is_faster=True,
    )


def backwards(place: Place) -> Substitution | None:
    """`for i in range(len(items) - 1, -1, -1)`, adding each item to the result."""
    loop = place.statement
    bounds = loop["source"].all("argument") if loop.form is Form.FOR_EACH and loop["source"].name == "range" else []
    body = (
        loop["body"].children if [bound.value for bound in bounds[1:]] == [-1, -1] and not loop.get("otherwise") else []
    )
    call = body[0].get("value") if len(body) == 1 else None
    added = (
        (call["owner"].variable, call["argument"])
        if call and call.name == "append" and len(call.children) == 2
        else call and _addition(body[0])
    )
    item = entry(added[1]) if added else None
    if (
        not added
        or not item
        or item[1].variable is not loop["target"].variable
        or not (setting := place.setting(added[0]))
    ):
        return None
    is_whole = as_sum(bounds[0]) == Counter({length_key(item[0]): 1, 1: -1})
    is_new = setting["value"].value == "" or (is_empty(setting["value"]) and body[0].form is Form.EVALUATE)
    return (
        place.assign(setting, place.idioms.reverse(item[0], setting["value"]), "reverses items")
        if is_whole and is_new
        else None
    )


def _addition(statement: Node) -> Addition | None:
    """`total += x`, `total = total + x` or `builder.append(x)`."""
    value = statement.get("value")
    if statement.form is Form.ASSIGN and value and (variable := statement["target"].variable):
        if statement.operator == "+":
            return variable, value
        if not statement.operator and value.operator == "+" and value["left"].variable is variable:
            return variable, value["right"]
    elif value and value.name == "append" and len(value.children) == 2 and "StringBuilder" in value["owner"].type:
        return (value["owner"].variable, value["argument"]) if value["owner"].variable else None
    return None


def _separates(place: Place, test: Node, comes_first: bool) -> bool:
    """Whether the test holds for all items but the first, or, after the item, for all but the last."""
    assert place.walk
    index = place.walk.index
    if index is None or test.form is not Form.COMPARE or test["left"].variable is not index:
        return comes_first and index is not None and test.variable is index
    if comes_first:
        return test.operator in (">", "!=") and test["right"].value == 0
    return test.operator in ("<", "!=") and as_sum(test["right"]) == Counter({length_key(place.walk.source): 1, 1: -1})


def _from_builder(place: Place, builder: Variable) -> list[Edit] | None:
    """It can be a plain text if all that follows is `toString()`."""
    later = [node.parent for node in builder.mentions if node.start >= place.statement.end]
    if "StringBuilder" not in builder.type or not all(call and call.name == "toString" for call in later):
        return None
    return [Edit(call.start, call.end, builder.name) for call in later if call]


def _is_absent(test: Node, whole: Node, items: tuple[Node, ...]) -> bool:
    if test.form is Form.NOT and (call := test["operand"]).name == "contains" and len(call.children) == 2:
        return call["owner"].variable is whole.variable and call["argument"] in items
    return test.operator == "not in" and test["left"] in items and test["right"].variable is whole.variable
