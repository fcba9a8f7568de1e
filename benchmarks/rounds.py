"""`python -m benchmarks.rounds DIR`: one round of project mode, beside one `mvn test` of the same project.

A round compiles a changed class and runs the tests that the graph ties to it, with coverage. Maven gets the same
change, in a tree that it has built before, and works offline.
"""

import argparse
import statistics
from contextlib import closing
from pathlib import Path

from benchmarks.yardstick import timed
from refactorgpt.agents.compiler import CompilerAgent
from refactorgpt.agents.planner import PlannerAgent
from refactorgpt.agents.tester import TesterAgent
from refactorgpt.config import Settings
from refactorgpt.projects.build import TESTING, Build
from refactorgpt.projects.git import Repository
from refactorgpt.projects.maven import Maven
from refactorgpt.projects.related_tests import RelatedTests
from refactorgpt.projects.workspace import Workspace
from refactorgpt.sandbox import scratch_folder
from refactorgpt.smells.class_smells import smells
from refactorgpt.wiring import Product

CLASSES = 10
MAVEN_RUNS = 3


def one_round(workspace: Workspace, tests: RelatedTests, path: str) -> float:
    changes = {path: workspace.read(path) + "// changed\n"}
    with closing(TesterAgent(workspace, tests, path, print)) as tester:
        return timed(lambda: tester.run_related(changes, CompilerAgent(workspace, False).build(changes)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    repository, settings = Repository(parser.parse_args().folder), Settings.from_environment()
    with (
        Product(settings) as product,
        scratch_folder() as scratch,
        repository.worktree(scratch / "tree", repository.head) as tree,
    ):
        build = Build(Maven(product.java.compiler.jdk, settings.cache_dir), tree.folder)
        suite = build.first(repository.head, scratch)
        workspace = Workspace(tree, build.modules, product.java, scratch)
        worst = PlannerAgent.order(smells(workspace.model))[:CLASSES]
        with closing(RelatedTests(workspace, build, suite, scratch)) as tests:
            tests.vet()
            rounds = [one_round(workspace, tests, path) for path in worst]
        builds = []
        for path in worst[:MAVEN_RUNS]:
            with (tree.folder / path).open("a", encoding="utf-8") as file:
                file.write("// changed\n")
            builds.append(timed(build.maven.run, tree.folder, "--offline", *TESTING))
    maven = statistics.median(builds)
    print(f"mvn test: {maven:.1f} s")
    for name, seconds in (("median", statistics.median(rounds)), ("slowest", max(rounds))):
        print(f"a round, {name} of the {len(rounds)} worst classes: {seconds:.2f} s = {seconds / maven:.3f} of that")


if __name__ == "__main__":
    main()
