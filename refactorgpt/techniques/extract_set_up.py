from collections.abc import Iterator

from refactorgpt.code.dialect import Words
from refactorgpt.code.expressions import Call, New
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Assign, assigned
from refactorgpt.naming import words
from refactorgpt.smells import jobs
from refactorgpt.techniques.base import Lesson, Offer, Phase
from refactorgpt.techniques.support.extraction import Additions, Extraction
from refactorgpt.techniques.support.regions import Region

MOST_PARAMETERS = 4
EXAMPLE = """\
from types import SimpleNamespace


def ship(name, street, weights):
    label = SimpleNamespace()
    label.name = name.title()
    label.street = street
    label.country = "NO"
    label.service = "standard"
    label.copies = 1
    label.is_insured = False
    print(label)
    for weight in weights:
        if weight > 20:
            print("heavy parcel for", label.name)
        print(weight, "kg")
    print(len(weights), "parcels")
    return label.copies
"""
IN_JAVA = """\
import java.util.Properties;

class Mailer {
    static void send(String host, String user, String[] addresses) {
        Properties properties = new Properties();
        properties.setProperty("host", host);
        properties.setProperty("user", user);
        properties.setProperty("port", "587");
        properties.setProperty("encoding", "UTF-8");
        properties.setProperty("timeout", "30");
        properties.setProperty("retries", "3");
        System.out.println("Sending with " + properties);
        int sent = 0;
        for (String address : addresses) {
            if (address.contains("@")) {
                System.out.println("Sent to " + address);
                sent++;
            } else {
                System.out.println("Skipped " + address);
            }
        }
        System.out.println(sent + " sent");
    }
}
"""


class ExtractSetUp(Extraction):
    name = "extract_set_up"
    title = "Extract Set-Up"
    smell = "many statements only fill in a new object, in a function that has other work to do"
    lesson = Lesson(
        (
            "Take the line that makes the object, and those below it that only fill it in.",
            "Move them into a function that returns the object, and name it after what it builds.",
        ),
        "When filling it in needs most of the function's variables.",
        EXAMPLE,
        IN_JAVA,
    )
    case_of = "extract_method"
    phase = Phase.DIVIDE
    order = 26

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        """All of a function's or none."""
        additions, runs = Additions(), jobs.set_ups(routine)
        for run in runs:
            region, making = Region(routine, run), run[0]
            assert isinstance(making, Assign)
            given = [each for each in region.inputs if each.name != routine.function.receiver]
            if len(given) > MOST_PARAMETERS:
                yield self.refuse(routine, run, f"it would need {len(given)} parameters")
                return
            if words.stem(routine.name)[1:] == words.stem(assigned(making)):
                yield self.refuse(routine, run, f"to build it is the job of {routine.label} itself")
                return
            if obstacle := self.extract(additions, region, _names(making)):
                yield self.refuse(routine, run, obstacle)
                return
        if runs:
            why = f"Filling in a new object interrupts {routine.label}. {additions.listed} can do that."
            yield additions.move(routine, runs[0], why)


def _names(making: Assign) -> list[Words]:
    """After its variable, or after its class if that says more."""
    assert isinstance(making.value, New | Call)
    written = making.value.written if isinstance(making.value, New) else making.value.name
    own, kind = words.stem(assigned(making)), words.stem(written.partition("<")[0].rpartition(".")[2])
    is_a_container = kind[-1:] in (("map",), ("list",), ("set",), ("dict",), ("object",))
    nouns = [own] if is_a_container else [own, kind] if own and own[-1] in kind else [kind]
    return [("build", *noun) for noun in nouns if words.says_something(noun) and noun not in (("map",), ("set",))]
