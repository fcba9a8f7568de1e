from collections.abc import Iterator

from refactorgpt.code.clones import shape
from refactorgpt.code.conditions import Dispatch, Entry
from refactorgpt.code.expressions import Member, Name
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Block, Jump, Statement, blocks_of, length_of
from refactorgpt.naming import functions, menus, values, words
from refactorgpt.smells import jobs
from refactorgpt.techniques.base import Lesson, Offer, Phase
from refactorgpt.techniques.support.extraction import Additions, Extraction
from refactorgpt.techniques.support.regions import Exit, Region

EXAMPLE = """\
def bank():
    balance = 0
    while True:
        choice = input("1. Deposit  2. Withdraw  3. Quit: ")
        if choice == "1":
            amount = int(input("Amount: "))
            if amount > 0:
                balance += amount
            print("Paid in. You have", balance)
        elif choice == "2":
            amount = int(input("Amount: "))
            if amount > balance:
                print("Too much")
            else:
                balance -= amount
        elif choice == "3":
            break


bank()
"""
IN_JAVA = """\
import java.util.Scanner;

class Bank {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int balance = 0;
        while (true) {
            System.out.println("1. Deposit  2. Withdraw  3. Quit");
            int choice = in.nextInt();
            if (choice == 1) {
                System.out.print("Amount: ");
                int amount = in.nextInt();
                if (amount > 0) {
                    balance += amount;
                }
                System.out.println("Paid in. You have " + balance);
            } else if (choice == 2) {
                System.out.print("Amount: ");
                int amount = in.nextInt();
                if (amount > balance) {
                    System.out.println("Too much");
                } else {
                    balance -= amount;
                }
            } else if (choice == 3) {
                break;
            }
        }
    }
}
"""


class ExtractMenuEntries(Extraction):
    name = "extract_menu_entries"
    title = "Extract Menu Entries"
    smell = "the entries of a menu are all carried out in the function that shows it"
    lesson = Lesson(
        (
            "Name each entry from the menu's own words.",
            "Move its branch into a function of that name.",
            "Leave only the choice behind.",
        ),
        "When one long entry cannot move. A menu with some entries inside and some outside reads worse than either.",
        EXAMPLE,
        IN_JAVA,
    )
    case_of = "extract_method"
    phase = Phase.DIVIDE
    order = 10

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        for menu in jobs.menus_of(routine):
            if self._are_copies(menu, routine) and not self.is_forced:
                continue
            additions = Additions()
            obstacles = (self._extracted(additions, entry, menu, routine) for entry in jobs.long_entries(menu))
            if obstacle := next(filter(None, obstacles), None):
                yield self.refuse(routine, [menu.statement], f"an entry cannot become a function, since {obstacle}")
            elif len(additions.helpers) > (1 if jobs.long_entries(menu)[1:] else 0):
                self._extract_the_rest(additions, menu, routine)
                why = f"{routine.label} carries out the entries of its menu itself. {additions.listed} can do that."
                yield additions.move(routine, [menu.statement], why)

    def _are_copies(self, menu: Dispatch, routine: Routine) -> bool:
        """They differ only in their values, and have no names but their keys. As functions they would be no fewer."""
        entries = jobs.long_entries(menu)
        labels = [words.all_words(menus.label_of(each, menu, routine, self.program)) for each in entries]
        is_one_shape = len({shape(Block(each.statements)) for each in entries}) == 1
        return bool(entries[1:]) and is_one_shape and not any(map(words.as_order, labels))

    def _extract_the_rest(self, additions: Additions, menu: Dispatch, routine: Routine) -> None:
        """The branch for all other values, if it has decisions of its own."""
        rest = menu.default.statements if menu.default else ()
        subject = menu.subject.owner if isinstance(menu.subject, Member) else menu.subject
        thing = values.of_thing(subject) or values.of_thing(menu.subject)
        if length_of(rest) > jobs.MOST_PLAIN_STATEMENTS and any(map(blocks_of, rest)) and words.says_something(thing):
            self.extract(additions, Region(routine, rest), [("handle", "other", *thing)])

    def _extracted(self, additions: Additions, entry: Entry, menu: Dispatch, routine: Routine) -> str | None:
        statements: tuple[Statement, ...] = entry.statements
        if isinstance(statements[-1], Jump) and Region(routine, statements).exit in (Exit.MIXED, Exit.GUARDS):
            statements = statements[:-1]
        if length_of(statements) < jobs.LEAST_STATEMENTS:
            return None
        region = Region(routine, statements)
        labels = [menus.label_of(each, menu, routine, self.program) for each in menu.entries]
        is_of_things = 2 * sum(1 for label in labels if words.as_order(words.all_words(label))) < len(labels)
        label = labels[menu.entries.index(entry)]
        names = list(functions.of_menu_entry(label, region.job, is_of_things))
        # A bare key such as "insert" says when its branch is taken, and not that the branch inserts.
        is_plain = menus.is_only_its_key(label, entry, region.job)
        # And "handle" says nothing of a value that it works out.
        # Nor is one key the name of a branch that serves several.
        serves_several = sum(1 for each in entry.values if isinstance(each, Name | Member)) > 1
        names = [] if serves_several or (is_plain and region.outputs) else names
        # Nor should one bare verb stand among entries that are named after things.
        is_odd = is_of_things and any(len(name) == 1 for name in names[:1])
        return self.extract(additions, region, names[-1:] if is_plain or is_odd else names)
