"""Bubble, exchange, selection and insertion sort."""

from collections import Counter

from refactorgpt.analysis import naming, sameness, words
from refactorgpt.analysis.effects import is_pure
from refactorgpt.analysis.flow import flow_of, variables_written
from refactorgpt.analysis.loops import Count, Sum, as_sum, count_of, length_key
from refactorgpt.analysis.skeleton import LOOPS, Form, Node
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
    i: Sum = Counter({outer.index: 1})
    j: Sum = Counter({inner.index: 1})
    if least:
        picks = (
            len(action) == 1
            and action[0].assigned is least
            and as_sum(action[0]["value"]) == j
            and as_sum(body[0]["value"]) == i
        )
        is_right = picks and _both(places, i, Counter({least: 1}))
        earlier, later = Counter({least: 1}), j
    else:
        earlier, later = (i, j) if i in places else (j, j + Counter({1: 1}))
        is_right = _both(places, earlier, later)
    is_stable = earlier == j
    if not is_right or not _covers(outer, inner, whole, is_stable):
        return None
    return _replace(place, [loop], whole, test, (earlier, later), is_stable)


def flagged_sort(place: Place) -> Substitution | None:
    """A bubble sort that stops after a pass without a swap."""
    loop = place.statement
    body = loop["body"].children if loop.form in LOOPS and not loop.get("otherwise") else []
    flag = body[0].assigned if len(body) > 1 and body[0].get("value") and body[0]["value"].value is False else None
    inner = count_of(body[1]) if flag else None
    checks = body[1]["body"].children if inner else []
    if not inner or len(checks) != 1 or checks[0].form is not Form.IF or len(checks[0].children) != 2:
        return None
    test, action = checks[0]["test"], checks[0]["then"].children
    swapped = (
        _swap(action[:-1]) if action and action[-1].assigned is flag and action[-1]["value"].value is True else None
    )
    if not swapped or test.operator not in ("<", ">") or not is_pure(test):
        return None
    whole, shift, outer = swapped[0]["owner"], inner.start[1], count_of(loop)
    earlier, later = (Counter({inner.index: 1, 1: offset - shift}) for offset in (0, 1))
    stop = inner.stop.copy()
    stop.subtract({1: shift})
    setting = place.setting(flag)
    if outer:
        ending = body[2] if len(body) == 3 and body[2].form is Form.IF and len(body[2].children) == 2 else loop
        stops = [node.form for node in ending.walk()] == [Form.IF, Form.NOT, Form.NAME, Form.BLOCK, Form.BREAK]
        is_whole = (
            stops
            and ending["test"]["operand"].variable is flag
            and _covers(outer, Count(inner.index, Counter(), stop), whole, True)
        )
    else:
        starts = loop.name == "DO_WHILE_LOOP" or (setting is not None and setting["value"].value is True)
        is_whole = (
            starts
            and len(body) == 2
            and any(t.variable is flag for t in loop.all("test"))
            and stop == Counter({length_key(whole): 1, 1: -1})
        )
    if (
        not is_whole
        or inner.start != Counter({1: shift})
        or not _both([as_sum(side["key"]) for side in swapped], earlier, later)
    ):
        return None
    prepared = [s for s in loop.preceding[-1:] if s.form is Form.ASSIGN and s["target"].variable is flag]
    return _replace(place, [*prepared, loop], whole, test, (earlier, later), True)


def insertion_sort(place: Place) -> Substitution | None:
    loop, outer = place.statement, count_of(place.statement)
    body = loop["body"].children if outer and not loop.get("otherwise") else []
    if (
        not outer
        or [s.form for s in body] != [Form.ASSIGN, Form.ASSIGN, Form.LOOP, Form.ASSIGN]
        or not all(s.assigned for s in body[:2])
    ):
        return None
    taken, start = body[:2] if body[0]["value"].form is Form.INDEX else body[1::-1]
    tests, moves = (
        [part for test in body[2].all("test") if test.form is Form.AND for part in test.children],
        body[2]["body"].children,
    )
    if (
        len(tests) != 2
        or [s.form for s in moves] != [Form.ASSIGN] * 2
        or taken["value"].form is not Form.INDEX
        or len(body[2].children) != 2
    ):
        return None
    whole, held, j = taken["value"]["owner"], taken.assigned, start.assigned
    here, above = Counter({j: 1}), Counter({j: 1, 1: 1})

    def is_at(node: Node, at: Sum) -> bool:
        return node.form is Form.INDEX and sameness.same(node["owner"], whole) and as_sum(node["key"]) == at

    steps_back = moves[1]["target"].variable is j and as_sum(moves[1]["value"]) == Counter(
        {1: 1} if moves[1].operator == "-" else {j: 1, 1: -1}
    )
    is_right = (
        (outer.start, outer.stop) == (Counter({1: 1}), Counter({length_key(whole): 1}))
        and is_at(taken["value"], Counter({outer.index: 1}))
        and as_sum(start["value"]) == Counter({outer.index: 1, 1: -1})
        and (tests[0].operator, tests[0].children[0].variable, tests[0].children[-1].value) == (">=", j, 0)
        and is_at(moves[0]["target"], above)
        and is_at(moves[0]["value"], here)
        and steps_back
        and is_at(body[3]["target"], above)
        and body[3]["value"].variable is held
        and tests[1].operator in ("<", ">")
        and is_pure(tests[1])
        and not moves[0].operator
        and not body[3].operator
    )
    return _replace(place, [loop], whole, tests[1], (here, Counter({held: 1})), True) if is_right else None


def _replace(
    place: Place, statements: list[Node], whole: Node, test: Node, items: tuple[Sum, Sum], is_stable: bool
) -> Substitution | None:
    """`test` holds when the earlier of two `items` belongs after the later."""
    item = place.new_local([words.singular(naming.of_thing(whole)), ("item",)], place.function) or "each"
    keys = [[_key(place, side, whole, at, item) for side in test.children] for at in items]
    in_order = keys[0][0] is not None and keys[0][0] == keys[1][1]
    key = keys[0][0] if in_order else keys[0][1] if keys[0][1] == keys[1][0] else None
    flow = flow_of(place.function)
    if (
        key is None
        or (key.text != item and not is_stable)
        or any(v.is_local and flow.is_read_after(statements[-1], v) for v in variables_written(statements))
    ):
        return None
    text = place.idioms.sort(
        Query(whole, item, ""), key if key.text != item else None, (test.operator == "<") == in_order
    )
    return (
        Substitution(
            "sorts, in time that grows with the square of the length", statements, text, gain=5, is_faster=True
        )
        if text
        else None
    )


def _both(places: list[Sum], first: Sum, second: Sum) -> bool:
    return places in ([first, second], [second, first])


def _covers(outer: Count, inner: Count, whole: Node, is_bubble: bool) -> bool:
    length = {length_key(whole): 1}
    enough = not +outer.start and outer.stop in (Counter(length), Counter({**length, 1: -1}))
    if is_bubble:
        return (
            enough
            and not +inner.start
            and inner.stop in (Counter({**length, 1: -1}), Counter({**length, 1: -1, outer.index: -1}))
        )
    return enough and inner.start == Counter({outer.index: 1, 1: 1}) and inner.stop == Counter(length)


def _key(place: Place, side: Node, whole: Node, at: Sum, item: str) -> Code | None:
    """This side of the comparison, if the item at `at` is all that it depends on."""
    items = [node for node in side.walk() if node.form is Form.INDEX and sameness.same(node["owner"], whole)]
    is_held = (
        not items
        and len(items := [node for node in side.walk() if node.variable and at == Counter({node.variable: 1})]) == 1
    )
    if len(items) != 1 or not (is_held or as_sum(items[0]["key"]) == at):
        return None
    return Code(item) if side is items[0] else place.dialect.code(side, [Edit(items[0].start, items[0].end, item)])


def _swap(statements: list[Node]) -> tuple[Node, Node] | None:
    if any(
        statement.form is not Form.ASSIGN or statement.operator or not statement.get("value")
        for statement in statements
    ):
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
