"""Replace Temp with Query: a value that functions work out for themselves becomes a function that all can ask."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace

from refactorgpt.analysis import naming, sameness, words
from refactorgpt.analysis.effects import can_move_to, disturbs, is_harmless, is_pure, makes_an_object
from refactorgpt.analysis.skeleton import LOOPS, Form, Function, Node, Scope, Variable
from refactorgpt.languages.dialect import Helper
from refactorgpt.techniques.base import Offer, Technique

MOST_PARAMETERS = 3
Temp = tuple[Function, Node]


class ReplaceTempWithQuery(Technique):
    name = "replace_temp_with_query"
    absent = "no variable is set once to something that fields and parameters alone decide"

    def offers(self) -> Iterator[Offer]:
        groups: dict[Hashable, list[Temp]] = defaultdict(list)
        for function in self.dialect.functions:
            for statement in function.statements if not function.off_limits and not function.is_script else ():
                variable = statement.assigned
                is_temp = (
                    variable
                    and variable.scope is Scope.LOCAL
                    and len(variable.writes) == 1
                    and variable.reads
                    and not variable.pinned
                )
                if (
                    is_temp
                    and _is_a_computation(statement["value"])
                    and statement.block.is_open
                    and self.source.owns_lines(statement)
                ):
                    groups[function.owner, sameness.fingerprint(statement["value"])].append((function, statement))
        for temps in groups.values():
            if len(temps) > 1 or self.forced or self._is_about_fields(*temps[0]):
                yield self._replace(temps)

    def look_at(self, function: Function) -> Iterable[Offer]:
        return ()

    def _is_about_fields(self, function: Function, statement: Node) -> bool:
        """It says something of the object itself, and its method needs it more than once."""
        value, name = statement["value"], statement["target"]
        users = {read.statement for read in name.variable.reads} if name.variable else set()
        is_used_widely = len(users) > 1 and any(user.form is not Form.IF for user in users)
        is_arithmetic = value.form is Form.BINARY and all(
            node.form is not Form.CALL or node.callee for node in value.walk()
        )
        return (
            bool(function.receiver)
            and statement.block is function.body
            and not _inputs(function, value)
            and is_used_widely
            and is_arithmetic
            and not words.is_vague(name.name)
        )

    def _replace(self, temps: list[Temp]) -> Offer:
        host, first = temps[0]
        value, variable, dialect = first["value"], first["target"], self.dialect
        inputs = _inputs(host, value)
        if len(inputs) > MOST_PARAMETERS or any(v.scope is not Scope.PARAMETER for v in inputs):
            return self.refuse([first], f"`{variable.name}` depends on other local variables")
        own = () if words.is_vague(variable.name) else words.split(variable.name)
        # A function must not share its name with a variable that would hide it.
        names = [own if host.owner else (), ("calculate", *own) if own else (), *naming.from_value(value)]
        helper = self.new_helper(
            names,
            Helper(
                (),
                host,
                tuple(map(dialect.slot, inputs)),
                (value.type if dialect.declares and len({s.type for _, s in temps}) > 1 else variable.type,),
                (value,),
            ),
        )
        hosts = [function for function, _ in temps]
        if not helper or (obstacle := dialect.helper_obstacle(helper, hosts)):
            return self.refuse([first], (helper and obstacle) or f"no free name says what `{variable.name}` is")
        call = dialect.call(helper, [v.name for v in inputs])
        edits = [dialect.define(helper, dialect.give(dialect.code(value).text))]
        inlined = 0
        for _, statement in temps:
            assert statement.assigned
            if (not dialect.declares or statement.type == helper.results[0]) and self._can_ask_again(
                statement, statement.assigned
            ):
                inlined += 1
                edits += [
                    self.source.remove([statement]),
                    *(dialect.put(call, read) for read in statement.assigned.reads),
                ]
            else:
                edits.append(dialect.put(call, statement["value"]))
        if not inlined and len(temps) == 1:
            return self.refuse(
                [first],
                f"asking again for `{variable.name}` could give another answer, or cost more on every turn of a loop",
            )
        name = dialect.helper_name(helper)
        why = (
            f"`{variable.name}` is worked out in {len(temps)} places. As `{name}`, the formula stands once."
            if temps[1:]
            else (
                f"`{variable.name}` depends only on what {host.label} is given or holds. "
                f"As `{name}`, other code can ask for it too."
            )
        )
        is_ours = self._is_about_fields(host, first)
        move = self.move(
            host,
            [first],
            why,
            1.8 + 0.4 * len(temps) if temps[1:] else 1.0 if is_ours else 0.5 - 0.1 * len(inputs),
            edits,
            [name],
        )
        return replace(move, functions=frozenset(hosts))

    def _can_ask_again(self, statement: Node, variable: Variable) -> bool:
        value, reads = statement["value"], variable.reads
        between = [s for s in statement.following if s.start <= reads[-1].start]
        if not between or not between[-1].contains(reads[-1]) or variable.captured or makes_an_object(value):
            return False
        last = between[-1]
        runs_first = between if last.get("then") or last.get("body") else [*between[:-1], *last.all("value")]
        if disturbs(runs_first, value) or any(
            a.form in (*LOOPS, Form.CLOSURE, Form.COMPREHENSION) and not a.contains(statement)
            for r in reads
            for a in r.ancestors()
        ):
            return False
        idle = [s for s in between if s.end <= reads[0].start]
        return is_harmless(value) or (
            reads[0].statement in between
            and is_harmless(*idle)
            and all(s.assigned for s in idle)
            and can_move_to(value, reads[0])
        )


def _is_a_computation(value: Node) -> bool:
    is_compound = value.form in (Form.BINARY, Form.CHOICE, Form.COMPARE, Form.AND, Form.OR) or (
        value.form is Form.CALL and not value.callee and sameness.size(value) > 3
    )
    uses_something = any(
        (node.variable and not node.name.isupper()) or node.form is Form.MEMBER or node.callee for node in value.walk()
    )
    return is_compound and uses_something and is_pure(value) and not any(node.anchor for node in value.walk())


def _inputs(function: Function, value: Node) -> list[Variable]:
    used = {node.variable for node in value.walk()}
    return [variable for variable in function.variables if variable in used and variable is not function.receiver]
