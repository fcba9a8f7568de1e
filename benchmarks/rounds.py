"""`python -m benchmarks.rounds DIR`: one round of project mode, beside one `mvn test` of the same project.

A round compiles a changed class and runs the tests that the graph ties to it, with coverage. Maven gets the same
change, in a tree that it has built before, and works offline.
"""

import argparse
import statistics
from contextlib import closing
from pathlib import Path

from benchmarks.yardstick import timed
from refactorgpt.config import Settings
from refactorgpt.domain.project import Options
from refactorgpt.projects.agents.java_compiler import JavaCompilerAgent
from refactorgpt.projects.agents.planner import PlannerAgent
from refactorgpt.projects.builds.maven import MAY_FAIL, MavenBuild
from refactorgpt.projects.git import Repository
from refactorgpt.projects.java.workspace import JavaWorkspace
from refactorgpt.projects.related_tests import RelatedTests
from refactorgpt.sandbox import scratch_folder
from refactorgpt.wiring import Product

CLASSES = 10
MAVEN_RUNS = 3


def one_round(workspace: JavaWorkspace, tests: RelatedTests, path: str) -> float:
    changes = {path: workspace.read(path) + "// changed\n"}
    return timed(lambda: tests.run(JavaCompilerAgent(workspace, False).build(changes)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    repository = Repository(parser.parse_args().folder)
    with Product(Settings.from_environment()) as product, scratch_folder() as scratch:
        tree = repository.clone(scratch / "tree", repository.head)
        build = MavenBuild(tree, scratch, Options(), product)
        suite, workspace = build.first(repository.head), build.workspace()
        worst = PlannerAgent.order(workspace.smells(), workspace.unreadable)[:CLASSES]
        with closing(RelatedTests(build.runners(workspace), suite)) as tests:
            tests.vet()
            rounds = [one_round(workspace, tests, path) for path in worst]
        builds = []
        for path in worst[:MAVEN_RUNS]:
            with (tree.folder / path).open("a", encoding="utf-8") as file:
                file.write("// changed\n")
            builds.append(timed(build.maven.run, tree.folder, "--offline", "test", MAY_FAIL))
    maven = statistics.median(builds)
    print(f"mvn test: {maven:.1f} s")
    for name, seconds in (("median", statistics.median(rounds)), ("slowest", max(rounds))):
        print(f"a round, {name} of the {len(rounds)} worst classes: {seconds:.2f} s = {seconds / maven:.3f} of that")


if __name__ == "__main__":
    main()
