from collections.abc import Iterator, Mapping, Sequence

from refactorgpt.code.dialect import Words
from refactorgpt.code.expressions import Call, Compare, Expression, Member, Name, is_literal, words_of
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Block, Handler, If, Jump, Statement, Try, branches, length_of
from refactorgpt.naming import functions, values, words
from refactorgpt.smells import jobs
from refactorgpt.techniques.base import Lesson, Offer, Phase
from refactorgpt.techniques.support.extraction import Additions, Extraction
from refactorgpt.techniques.support.regions import Exit, Region

MOST_PARAMETERS = 4
ORDERS = words.VERBS - words.ALSO_NOUNS - {"start", "stop", "output", "input", "log", "search", "filter", "select"}
NOT_FLAGS = frozenset("file path dir directory name id key list date time url data type mode string str".split())
"""In `save_path`, the verb only says which path it is."""
HAS = ("has_option", "has_section", "has_key", "containsKey", "hasOption", "has")
EXAMPLE = """\
def close_day(orders, send_reminders):
    print(len(orders), "orders")
    if send_reminders:
        late = [order for order in orders if order > 14]
        if not late:
            print("Nobody is late")
        for days in late:
            if days > 30:
                print("Last reminder after", days, "days")
            else:
                print("Reminder after", days, "days")
        print(len(late), "reminders")
    print("Closed")
"""
IN_JAVA = """\
class Library {
    static void closeDay(int[] loans, boolean sendReminders) {
        System.out.println(loans.length + " loans");
        if (sendReminders) {
            int sent = 0;
            for (int days : loans) {
                if (days > 30) {
                    System.out.println("Last reminder after " + days + " days");
                    sent++;
                } else if (days > 14) {
                    System.out.println("Reminder after " + days + " days");
                    sent++;
                }
            }
            System.out.println(sent + " reminders");
        }
        System.out.println("Closed");
    }
}
"""


class ExtractBranch(Extraction):
    name = "extract_branch"
    title = "Extract Branch"
    smell = "a large function has a long branch, whose test says what it is for"
    lesson = Lesson(
        ("Read from the test what the branch is for.", "Move its statements to a function of that name."),
        "When it shares many variables with the code around it.",
        EXAMPLE,
        IN_JAVA,
    )
    case_of = "extract_method"
    phase = Phase.DIVIDE
    order = 18

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        if not self.is_forced and not jobs.is_large(routine):
            return
        for statement in routine.statements:
            if isinstance(statement, If):
                named = {arm.body: _of_test(arm.test, routine) for arm in statement.arms}
                yield from self._extracted(routine, statement, branches(statement), named)
            elif isinstance(statement, Try):
                named = {each.body: _of_handler(each) for each in statement.handlers}
                yield from self._extracted(routine, statement, list(named), named)

    def _extracted(
        self, routine: Routine, statement: Statement, bodies: Sequence[Block], named: Mapping[Block, Words]
    ) -> Iterator[Offer]:
        """All branches that are more than a few statements, or none."""
        long = [body for body in bodies if length_of(body.statements) > jobs.MOST_PLAIN_STATEMENTS]
        sizes = [length_of(body.statements) for body in long]
        if max(sizes, default=0) < jobs.LEAST_LONE_BRANCH or sum(sizes) + jobs.LEAST_STATEMENTS > len(
            routine.statements
        ):
            return
        additions = Additions()
        for body in long:
            region, name = Region(routine, body.statements), named.get(body)
            if region.exit is Exit.MIXED and isinstance(body.statements[-1], Jump):
                region = Region(routine, body.statements[:-1])
            if not name or not functions.is_true_of(name, region.job) or len(region.inputs) > MOST_PARAMETERS:
                return
            if obstacle := self.extract(additions, region, [name]):
                yield self.refuse(routine, body.statements, obstacle)
                return
        why = f"A branch of {routine.label} has a job of its own. {additions.listed} can do that."
        yield additions.move(routine, [statement], why)


def _of_test(test: Expression, routine: Routine) -> Words:
    """A flag that is worded as an order names the work. A type, a constant or a key names what the work is done on."""
    own = words.stem(routine.name)[:1]
    verb = own[0] if own and own[0] in words.VERBS - functions.ONLY_WORK_OUT else "handle"
    match test:
        case Compare(left=flag, operator="is not" | "!=", right=right) if is_literal(right, None):
            return _of_flag(flag)
        case Compare(operator="==" | "is", right=Name(name=name) | Member(name=name)) if name.isupper():
            thing = words.stem(name)
        case Call(name="isinstance", arguments=[_, Name(name=name) | Member(name=name)]):
            thing = words.stem(name)
        case Call(name=name, arguments=[*_, key]) if name in HAS:
            thing = words.stem(words_of(key) or "")
        case _:
            return _of_flag(test)
    return (verb, *thing) if words.says_something(thing) else ()


def _of_flag(flag: Expression) -> Words:
    said = values.of_thing(flag) if isinstance(flag, Name | Member) else ()
    said = said[1:] if said[:1] in (("should",), ("do",), ("must",)) else said
    return said if said[1:] and said[0] in ORDERS and said[-1] not in NOT_FLAGS else ()


def _of_handler(handler: Handler) -> Words:
    kind = words.stem(handler.caught[0].rpartition(".")[2]) if len(handler.caught) == 1 else ()
    return ("handle", *kind) if kind[1:] else ()
