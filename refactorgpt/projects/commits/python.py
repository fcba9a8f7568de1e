from collections.abc import Sequence

from refactorgpt.domain.errors import Refused
from refactorgpt.languages.python import neighbours
from refactorgpt.languages.toolchain import Toolchain
from refactorgpt.projects.commits import python_tests
from refactorgpt.projects.commits.change import Change
from refactorgpt.projects.commits.ranking import likeliest
from refactorgpt.projects.python.environment import environment_for
from refactorgpt.projects.python.shared_variables import looks_at_shared_variables


class PythonChange(Change):
    @property
    def alone(self) -> Toolchain:
        return self.product.python

    def is_readable(self, code: str) -> bool:
        return not self.alone.problem(code)

    def among_neighbours(self, with_state: bool) -> tuple[Toolchain, Toolchain]:
        python, (old, new) = self.product.python, self.codes
        environment = None if self.product.settings.python else environment_for(self.files[1].parent)
        before, after = (
            neighbours.among(python, file, [code], self.new_folder(), environment, with_state, elsewhere=other)
            for file, code, other in zip(self.files, self.codes, self.codes[::-1], strict=True)
        )
        if with_state and (broken := {*after.missing(new).modules} - {*before.missing(new).modules}):
            raise Refused(
                "cannot_import", f"The old version's imports from {min(broken)} load, and the new one's do not."
            )
        # A real neighbour on one side and a stand-in on the other would always differ.
        return (before, after) if before.missing(old).modules == after.missing(old).modules else (python, python)

    def calls_in_tests(self, before: Toolchain, after: Toolchain) -> list[str]:
        old, new = self.codes
        defined = python_tests.defined_in(old) & python_tests.defined_in(new)
        known, now = (
            [test for texts in self.tests for test in python_tests.calls_in(texts[side], defined)] for side in (0, 1)
        )
        tests = likeliest(now, set(known), old, new, python_tests.MOST_TESTS)
        return [*looks_at_shared_variables(self.files[1], old, new), *tests]

    def runnable(self, calls: Sequence[str], before: Toolchain, after: Toolchain) -> list[str]:
        return list(filter(self.is_readable, calls))
