import re
from collections.abc import Sequence
from dataclasses import replace

from refactorgpt.languages.java.neighbours import surroundings_of
from refactorgpt.languages.java.toolchain import JavaToolchain
from refactorgpt.languages.toolchain import Toolchain
from refactorgpt.projects.commits import java_tests
from refactorgpt.projects.commits.change import Change
from refactorgpt.projects.commits.ranking import likeliest
from refactorgpt.projects.java.local_jars import jars_for
from refactorgpt.smells import facts


class JavaChange(Change):
    @property
    def alone(self) -> Toolchain:
        return self.product.java

    def is_readable(self, code: str) -> bool:
        return not self.alone.problem(code) or self.product.java.compile(code).tree is not None

    def among_neighbours(self, with_state: bool) -> tuple[Toolchain, Toolchain]:
        plain, old, found = self.product.java, self.codes[0], []
        java = plain.within(replace(plain.surroundings, jars=(*plain.surroundings.jars, *jars_for(self.files[1]))))
        for file, code in zip(self.files, self.codes, strict=True):
            around = surroundings_of(java, [file], code, self.new_folder(), with_state, trusts_the_build=False)
            found.append(java.within(around) if around else java)
        before, after = found
        return (before, after) if len(before.compile(old).errors) < len(java.compile(old).errors) else (java, java)

    def calls_in_tests(self, before: Toolchain, after: Toolchain) -> list[str]:
        old, new = self.codes
        naming = [texts for texts in self.tests if self.files[1].stem in texts[1]] or self.tests
        known, now = ([test for texts in naming for test in java_tests.calls_in(texts[side])] for side in (0, 1))
        return self.runnable(likeliest(now, set(known), old, new, java_tests.MOST_TESTS), before, after)

    def runnable(self, calls: Sequence[str], before: Toolchain, after: Toolchain) -> list[str]:
        assert isinstance(before, JavaToolchain) and isinstance(after, JavaToolchain)
        old, new = self.codes
        return java_tests.compiling(java_tests.compiling(calls, new, after), old, before)

    def unused_losses(self, before: Toolchain, after: Toolchain) -> set[str]:
        """If only their package could see them, and no file there mentions them now."""
        assert isinstance(before, JavaToolchain) and isinstance(after, JavaToolchain)
        (old, new), file = self.codes, self.files[1]
        if after.problem(new):
            return set()
        tree, kept = before.tree(old), facts.surface(after.tree(new))
        lost = {line: name for line, name in facts.surface(tree).items() if line not in kept}
        texts = (each.read_text("utf-8", "replace") for each in file.parent.glob("*.java") if each != file)
        is_used = any(set(re.findall(r"[\w$]+", text)) & set(lost.values()) for text in texts)
        return set() if is_used or facts.public_api(tree) & lost.keys() else set(lost.values())
