"""Tests of one value against many: as a chain of `if`, as a row of `or`, or by searching a list."""

from refactorgpt.analysis import complexity, naming, sameness, words
from refactorgpt.analysis.conditions import tested_value
from refactorgpt.analysis.effects import disturbs, is_pure
from refactorgpt.analysis.skeleton import LOOPS, Form, Node, always_leaves, arms
from refactorgpt.analysis.source import Edit
from refactorgpt.languages.idioms import Arm
from refactorgpt.techniques.substitute_algorithm.place import Place, Substitution, is_empty


def chain(place: Place) -> Substitution | None:
    first = place.statement
    subject = _options(first["test"])[0] if first.form is Form.IF and not first.is_chained else None
    if not subject or not is_pure(subject) or any(_arms(earlier, subject) for earlier in first.preceding[-1:]):
        return None
    statements: list[Node] = []
    found: list[Arm] = []
    for statement in [first, *first.following]:
        more = _arms(statement, subject) if not found or found[-1].labels else None
        if not more or disturbs(statements, subject) or (found and not more[-1].labels and not _all_leave(found)):
            break
        statements, found = [*statements, statement], found + more
    ending = statements[-1].following[:1] if statements else []
    if ending and found[-1].labels and _all_leave(found) and ending[0].form in (Form.RETURN, Form.THROW):
        statements, found = statements + ending, [*found, Arm((), ending[0])]
    labels = [label.value for arm in found for label in arm.labels]
    if len([arm for arm in found if arm.labels]) < 3 - (len(statements) > 1) or len(set(labels)) < len(labels):
        return None
    target = found[0].action.get("target")
    result = naming.of_thing(target) if target else ()
    result = () if any(word[-1].isdigit() or word == "res" for word in result) else result
    result = result or tuple(
        word for word in words.split(place.function.name) if word not in (*words.VERBS, *words.FILLERS)
    )
    key = tuple(word for word in naming.subject(subject) if not word[-1].isdigit())
    name = "_".join((*result, "by", *key) if key and not set(key) & set(result) else (*result, "table")).upper()
    name = name if name not in place.dialect.names else "_".join((*result, "table")).upper()
    answer = place.idioms.look_up(
        subject, found, name if result and name not in place.dialect.names else "", place.function
    )
    place.names += [name] * bool(answer and answer[1])
    is_overloaded = complexity.cognitive(place.function) > complexity.TOO_COMPLEX
    gain = 3.4 if is_overloaded else 0.6 if len(labels) < 3 else 1 + len(found) / 2
    return answer and Substitution("tests one value against each case in turn", statements, answer[0], answer[1], gain)


def one_of(place: Place) -> Substitution | None:
    own = (
        node for child in place.statement.children if child.form not in (Form.BLOCK, Form.CASE) for node in child.walk()
    )
    for node in (node for node in own if node.form in (Form.AND, Form.OR)):
        subject, options = _options(node, negated=node.form is Form.AND)
        is_plain = subject and is_pure(subject) and len({option.value for option in options}) == len(options)
        if subject and is_plain and (code := place.idioms.one_of(subject, options, node.form is Form.AND)):
            edits = [place.dialect.put(code, node)]
            return Substitution(
                "compares one value with each of several", [place.statement], None, edits, 0.4 * len(options)
            )
    return None


def membership(place: Place) -> Substitution | None:
    """A list that is only added to and searched."""
    made, variable = place.statement, place.statement.assigned
    if (
        not variable
        or not variable.is_local
        or variable.captured
        or not is_empty(made["value"])
        or len(variable.writes) > 1
    ):
        return None
    uses = [node.parent for node in variable.reads if node.parent]
    additions = [
        use
        for use in uses
        if use.name in ("append", "add") and len(use.children) == 2 and use.parent and use.parent.form is Form.EVALUATE
    ]
    searches = [
        use
        for use in uses
        if use.name == "contains" or (use.operator in ("in", "not in") and use["right"].variable is variable)
    ]
    is_list = "list" in made["value"].name.lower() and len(additions) + len(searches) == len(uses)
    if not is_list or not any(around.form in LOOPS for use in searches for around in use.ancestors()):
        return None
    if any(use["argument"].form is Form.COLLECTION and use["argument"].name != "Tuple" for use in additions):
        return None
    # What has attributes of its own is an object, which may have no hash.
    added = {use["argument"].variable for use in additions} - {None}
    if any(node.form is Form.MEMBER and node["owner"].variable in added for node in place.function.nodes):
        return None
    edits = place.idioms.as_set(made)
    for use in additions if edits else ():
        between = (use["owner"].end, use["argument"].outer[0])
        (edits or []).append(Edit(*between, place.dialect.source.code[slice(*between)].replace("append", "add")))
    return (
        Substitution("searches a growing list on every turn, where a set answers at once", [made], None, edits, 2, True)
        if edits
        else None
    )


def tally(place: Place) -> Substitution | None:
    """`if key in counts: counts[key] += 1`, `else: counts[key] = 1`."""
    found = arms(place.statement) if place.statement.form is Form.IF and not place.statement.is_chained else []
    if len(found) != 2 or found[1][0] or any(len(block.children) != 1 for _, block in found):
        return None
    test = place.statement["test"]
    is_absent = test.form is Form.NOT or test.operator == "not in"
    test = test["operand"] if test.form is Form.NOT else test
    known, new = (_stored(block.children[0]) for _, block in found[:: -1 if is_absent else 1])
    sides = (
        test.children[::-1]
        if test.operator in ("in", "not in")
        else test.children
        if test.name == "containsKey"
        else []
    )
    if not known or not new or len(sides) != 2 or not all(map(sameness.same, [*sides, *sides], [*known[:2], *new[:2]])):
        return None
    step, action = known[2], found[is_absent][1].children[0]
    if not action.operator:
        reads_it = (
            step.operator == "+"
            and all(map(sameness.same, step["left"].children, sides))
            and len(step["left"].children) == 2
        )
        step = step["right"] if reads_it else test
    is_alike = (
        action.operator in ("", "+") and sameness.same(step, new[2]) and is_pure(test, step) and step.type == "int"
    )
    text = place.idioms.tally(sides[0], sides[1], step) if is_alike else None
    return Substitution("starts or raises a count", [place.statement], text, gain=2) if text else None


def _stored(statement: Node) -> tuple[Node, Node, Node] | None:
    """The mapping, the key and the value."""
    value = statement.get("value")
    if value and statement.form is Form.ASSIGN and statement["target"].form is Form.INDEX:
        return statement["target"]["owner"], statement["target"]["key"], value
    return (
        (value.children[0], value.children[1], value.children[2])
        if value and value.name == "put" and len(value.children) == 3
        else None
    )


def index_loop(place: Place) -> Substitution | None:
    found = place.walk
    if not found or found.target or found.first or found.uses_index(*found.body):
        return None
    query = place.query(None, None)
    header = query and place.idioms.for_each(place.statement, query)
    if not header:
        return None
    place.names.append(place.item)
    edits = [header, *(Edit(item.start, item.end, place.item) for item in found.items)]
    return Substitution(
        "counts positions only to fetch each item",
        [place.statement],
        None,
        edits,
        1.1 + len(found.items) / 2 * (len(found.items) > 5) if words.singular(naming.of_thing(found.source)) else 0.6,
    )


def _options(test: Node, negated: bool = False) -> tuple[Node | None, list[Node]]:
    """The subject and the literals of `x == 1 or x == 2`."""
    parts = test.children if test.form is (Form.AND if negated else Form.OR) else [test]
    found = [tested_value(part) for part in parts]
    subjects = [each[0] for each in found if each and each[2] != negated]
    is_uniform = len(subjects) == len(parts) and all(
        sameness.same(s, subjects[0]) and s.role == subjects[0].role for s in subjects
    )
    return (subjects[0], [each[1] for each in found if each]) if is_uniform else (None, [])


def _arms(statement: Node, subject: Node) -> list[Arm] | None:
    found = []
    for test, block in arms(statement) if statement.form is Form.IF else ():
        other, labels = _options(test) if test else (subject, [])
        if not other or not sameness.same(other, subject) or other.role != subject.role or len(block.children) != 1:
            return None
        found.append(Arm(tuple(labels), block.children[0]))
    return found or None


def _all_leave(found: list[Arm]) -> bool:
    return all(always_leaves([arm.action]) for arm in found)
