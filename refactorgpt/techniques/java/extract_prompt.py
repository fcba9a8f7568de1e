from collections.abc import Iterator, Sequence
from dataclasses import replace

from refactorgpt.code.comments import stripped
from refactorgpt.code.editing import rewrite, substitute
from refactorgpt.code.expressions import Call, Global, Local
from refactorgpt.code.nodes import find, same_run
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Return, Statement
from refactorgpt.domain.snippet import Language
from refactorgpt.naming.job import PARSERS
from refactorgpt.smells import prompts
from refactorgpt.techniques.base import Lesson, Offer, Phase
from refactorgpt.techniques.support.extraction import Additions, Extraction

EXAMPLE = """\
import java.util.Scanner;

class Parcel {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        System.out.print("Weight: ");
        double weight = in.nextDouble();
        System.out.println(weight * 2);
    }
}
"""


class ExtractPrompt(Extraction):
    name = "extract_prompt"
    title = "Extract Prompt"
    smell = "one value is still asked for in place, while a method asks for each of the others"
    lesson = Lesson(
        ("Move the prompt and the reading into a method that takes the prompt.", "Call it, as is done for the others."),
        "When it is the only value that the program asks for.",
        EXAMPLE,
    )
    case_of = "extract_method"
    language = Language.JAVA
    phase = Phase.DIVIDE
    order = 70
    completes = True

    def look_at(self, routine: Routine) -> Iterator[Offer]:
        for asking in prompts.in_place(routine) if self.is_forced or prompts.have_helpers(self.program) else ():
            prompt, additions = Local("prompt", type="str"), Additions()
            body = (substitute(stripped(asking.shown), {asking.prompt: prompt}), Return(asking.reading))
            readers = find(Local, asking.reading)
            name = ("read", PARSERS[asking.reading.name])
            made = next((each for each in self.routines if _is_the_helper(each, [*readers, prompt], body)), None)
            if made and made.owner and routine.owner and made.owner.name == routine.owner.name:
                use = Global(made.name, needs_instance=bool(made.function.receiver))
                call = Call(use, (), made.function.callee, type=asking.reading.type)
            else:
                helper = self.add(additions, routine, [name], [*readers, prompt], [asking.reading.type], body)
                if isinstance(helper, str):
                    continue
                call = helper.call
            new = substitute(
                stripped(asking.answer), {asking.reading: replace(call, arguments=(*readers, asking.prompt))}
            )
            why = f"{routine.label} still asks for one value in place. `{call.name}` does it as for the others."
            old = [asking.shown, asking.answer]
            yield additions.move(routine, old, why, rewrite(old, new))


def _is_the_helper(routine: Routine, parameters: Sequence[Local], body: Sequence[Statement]) -> bool:
    function = routine.function
    has_them = [(each.name, each.type) for each in function.parameters] == [
        (each.name, each.type) for each in parameters
    ]
    return not function.origin and has_them and same_run(function.body.statements, body)
