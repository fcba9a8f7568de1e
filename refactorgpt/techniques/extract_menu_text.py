from collections.abc import Iterator

from refactorgpt.code.dialect import Words
from refactorgpt.code.expressions import words_of
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Statement
from refactorgpt.naming import words
from refactorgpt.smells import jobs
from refactorgpt.techniques.base import Lesson, Offer, Phase
from refactorgpt.techniques.support.extraction import Additions, Extraction
from refactorgpt.techniques.support.regions import Region

EXAMPLE = """\
def order():
    print("1. Tea")
    print("2. Coffee")
    print("3. Juice")
    print("4. Nothing")
    choice = input("> ")
    price = 0 if choice == "4" else 2
    print("You chose", choice)
    print("That makes", price)
    return price
"""
IN_JAVA = """\
import java.util.Scanner;

class Cafe {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        System.out.println("1. Tea");
        System.out.println("2. Coffee");
        System.out.println("3. Juice");
        System.out.println("4. Nothing");
        int choice = in.nextInt();
        int price = choice == 4 ? 0 : 2;
        System.out.println("You chose " + choice);
        System.out.println("That makes " + price);
    }
}
"""


class ExtractMenuText(Extraction):
    name = "extract_menu_text"
    title = "Extract Menu Text"
    smell = "the lines that print a menu stand between a reader and what the function does"
    lesson = Lesson(
        ("Move the lines that print the menu into a function.", "Call it in their place."),
        "When the function does little else.",
        EXAMPLE,
        IN_JAVA,
    )
    case_of = "extract_method"
    phase = Phase.DIVIDE
    order = 15

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        runs = jobs.menu_texts(routine)
        is_the_only_one = sum(len(jobs.menu_texts(each)) for each in self.routines) == 1
        own = tuple(
            word
            for word in words.stem(routine.name)
            if word not in ("menu", "main", "handle", "show", "display", "print")
        )
        for run in runs:
            additions = Additions()
            topic = self._topic(run) or (own if len(runs) == 1 and words.says_something(own) else ())
            names = [("print", "menu")] if is_the_only_one else [("print", *topic, "menu") if topic else ()]
            is_outermost = routine.name in ("main", "") and run is runs[0]
            self.extract(additions, Region(routine, run), [*names, ("print", "main", "menu") if is_outermost else ()])
            if additions.helpers:
                yield additions.move(
                    routine, run, f"{routine.label} prints its menu itself. {additions.listed} takes that over."
                )

    def _topic(self, run: tuple[Statement, ...]) -> Words:
        """From a title such as "Admin Menu"."""
        texts = (words_of(each) or "" for statement in run[:3] for each in self.dialect.printed(statement) or ())
        titles = (words.gist(text.strip("\n\t =*-#"), 3) for text in texts if not jobs.MENU_LINE.match(text))
        return next((title[:-1] for title in titles if title[-1:] == ("menu",)), ())
