"""Bubble sort, exchange sort and selection sort."""

from collections import Counter

from refactorgpt.analysis import naming, sameness, words
from refactorgpt.analysis.effects import is_pure
from refactorgpt.analysis.flow import flow_of, variables_written
from refactorgpt.analysis.loops import Count, Sum, as_sum, count_of, length_key
from refactorgpt.analysis.skeleton import Form, Node
from refactorgpt.analysis.source import Edit
from refactorgpt.languages.dialect import Code
from refactorgpt.languages.idioms import Query
from refactorgpt.techniques.substitute_algorithm.place import Place, Substitution


def sort(place: Place) -> Substitution | None:
    loop, outer = place.statement, count_of(place.statement)
    body = loop["body"].children if outer and not loop.get("otherwise") else []
    nested = next((statement for statement in body[:2] if count_of(statement)), None)
    inner = nested and count_of(nested)
    checks = nested["body"].children if nested else []
    if not outer or not inner or len(checks) != 1 or checks[0].form is not Form.IF or len(checks[0].children) != 2:
        return None
    test, action = checks[0]["test"], checks[0]["then"].children
    least = body[0].assigned if body[0] is not nested else None
    swapped = _swap(body[2:] if least else action) if least or len(body) == 1 else None
    if not swapped or test.operator not in ("<", ">") or not is_pure(test):
        return None
    whole, places = swapped[0]["owner"], [as_sum(side["key"]) for side in swapped]
    i, j = Counter({outer.index: 1}), Counter({inner.index: 1})
    if least:
        picks = len(action) == 1 and action[0].assigned is least and as_sum(action[0]["value"]) == j and as_sum(body[0]["value"]) == i
        is_right = picks and _both(places, i, Counter({least: 1}))
        earlier, later = Counter({least: 1}), j
    else:
        earlier, later = (i, j) if i in places else (j, Counter({**j, 1: 1}))
        is_right = _both(places, earlier, later)
    is_stable = earlier == j
    item = place.new_local([words.singular(naming.of_thing(whole)), ("item",)], place.function) or "each"
    keys = [[_key(place, side, whole, at, item) for side in test.children] for at in (earlier, later)]
    in_order = keys[0][0] is not None and keys[0][0] == keys[1][1]
    key = keys[0][0] if in_order else keys[0][1] if keys[0][1] == keys[1][0] else None
    if not is_right or key is None or not _covers(outer, inner, whole, is_stable) or (key.text != item and not is_stable):
        return None
    if any(variable.is_local and flow_of(place.function).is_read_after(loop, variable) for variable in variables_written([loop])):
        return None
    text = place.idioms.sort(Query(whole, item, ""), key if key.text != item else None, (test.operator == "<") == in_order)
    return Substitution("sorts, in time that grows with the square of the length", [loop], text, gain=5, is_faster=True) if text else None


def _both(places: list[Sum], first: Sum, second: Sum) -> bool:
    return places in ([first, second], [second, first])


def _covers(outer: Count, inner: Count, whole: Node, is_bubble: bool) -> bool:
    length = {length_key(whole): 1}
    enough = not +outer.start and outer.stop in (Counter(length), Counter({**length, 1: -1}))
    if is_bubble:
        return enough and not +inner.start and inner.stop in (Counter({**length, 1: -1}), Counter({**length, 1: -1, outer.index: -1}))
    return enough and inner.start == Counter({outer.index: 1, 1: 1}) and inner.stop == Counter(length)


def _key(place: Place, side: Node, whole: Node, at: Sum, item: str) -> Code | None:
    """This side of the comparison, if the item at `at` is all that it depends on."""
    items = [node for node in side.walk() if node.form is Form.INDEX and sameness.same(node["owner"], whole)]
    if len(items) != 1 or as_sum(items[0]["key"]) != at:
        return None
    return Code(item) if side is items[0] else place.dialect.code(side, [Edit(items[0].start, items[0].end, item)])


def _swap(statements: list[Node]) -> tuple[Node, Node] | None:
    if any(statement.form is not Form.ASSIGN or statement.operator or not statement.get("value") for statement in statements):
        return None
    targets, values = ([statement[role] for statement in statements] for role in ("target", "value"))
    if len(statements) == 1 and len(targets[0].all("item")) == 2 == len(values[0].all("item")):
        places, taken = targets[0].children, values[0].children[::-1]
    elif len(statements) == 3 and targets[0].variable and values[2].variable is targets[0].variable:
        places, taken = targets[1:], values[:2]
    else:
        return None
    is_swap = all(map(sameness.same, places, taken)) and all(place.form is Form.INDEX for place in places)
    return (places[0], places[1]) if is_swap and sameness.same(places[0]["owner"], places[1]["owner"]) else None
