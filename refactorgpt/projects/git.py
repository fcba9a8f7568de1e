"""The user's repository, and a worktree of it. Nothing here touches their checkout, their index or their HEAD."""

import os
import subprocess
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from refactorgpt.domain.errors import Refused, ToolFailed

# A hook is more of the project's code, and would be run with the user's whole environment.
SETTINGS = ("-c", f"core.hooksPath={os.devnull}", "-c", "core.fsmonitor=false", "-c", "commit.gpgsign=false")
PLACES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")


class Git:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def __call__(self, *arguments: str, stdin: str = "") -> str:
        done = self._run(arguments, stdin)
        if done.returncode:
            raise ToolFailed(
                "git_failed", f"`git {arguments[0]}` failed: {done.stderr.decode(errors='replace').strip()}"
            )
        return done.stdout.decode(errors="replace")

    def ask(self, *arguments: str) -> str | None:
        """None where it fails."""
        done = self._run(arguments, "")
        return None if done.returncode else done.stdout.decode(errors="replace").strip()

    def resolve(self, name: str) -> str | None:
        return self.ask("rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}")

    def _run(self, arguments: Iterable[str], stdin: str) -> "subprocess.CompletedProcess[bytes]":
        environment = {k: v for k, v in os.environ.items() if k not in PLACES and not k.startswith("OPENAI_")}
        environment |= {"GIT_OPTIONAL_LOCKS": "0", "GIT_LITERAL_PATHSPECS": "1"}
        try:
            argv = ["git", *SETTINGS, *arguments]
            return subprocess.run(argv, cwd=self.folder, env=environment, input=stdin.encode(), capture_output=True)
        except FileNotFoundError as error:
            raise ToolFailed("no_git", "Project mode needs git, and it is not on the PATH.") from error


class Repository(Git):
    def __init__(self, folder: Path) -> None:
        """`folder` holds the project's POM, and need not be the repository's top."""
        if not folder.is_dir():
            raise Refused("not_a_project", f"There is no folder {folder}.")
        if not (folder / "pom.xml").is_file():
            is_gradle = any(folder.glob("build.gradle*"))
            hint = " Gradle builds are not supported." if is_gradle else " Name the folder that holds the top POM."
            raise Refused("not_a_project", f"{folder} is not a Maven project: it has no pom.xml.{hint}")
        super().__init__(folder.resolve())
        prefix, head = self.ask("rev-parse", "--show-prefix"), self.resolve("HEAD")
        if prefix is None or not head or self.ask("cat-file", "-e", "HEAD:./pom.xml") is None:
            raise Refused(
                "not_committed",
                f"{folder} is not committed to git. Project mode works on a branch, so commit it first: "
                "git init; git add .; git commit",
            )
        self.prefix, self.head = prefix, head

    @property
    def has_changes(self) -> bool:
        return bool(self("status", "--porcelain", "--untracked-files=no", "."))

    def tip_of(self, branch: str) -> str | None:
        if branch.startswith("-") or self.ask("check-ref-format", "--branch", branch) != branch:
            raise Refused("bad_branch", f"{branch!r} cannot be the name of a branch.")
        return self.resolve(f"refs/heads/{branch}")

    def move(self, branch: str, commit: str) -> None:
        """git refuses if the user has the branch checked out."""
        if self.tip_of(branch) != commit:
            self("branch", "--force", "--no-track", branch, commit)

    def archive(self, commit: str) -> bytes:
        """The project's folder at that commit, as a zip file."""
        return self._run(("archive", "--format=zip", commit), "").stdout

    def forget(self, tree: Path) -> None:
        self.ask("worktree", "remove", "--force", "--force", str(tree))

    @contextmanager
    def worktree(self, tree: Path, commit: str) -> Iterator["Worktree"]:
        self("worktree", "add", "--detach", str(tree), commit)
        try:
            yield Worktree(tree / self.prefix)
        finally:
            self.forget(tree)


class Worktree(Git):
    def files(self) -> list[str]:
        return self("ls-files", "-z").split("\0")[:-1]

    def commit(self, paths: Iterable[str], message: str) -> str:
        self("add", "--force", "--", *paths)
        self(*self._identity(), "commit", "--quiet", "--file", "-", stdin=message)
        return self.head

    def diff(self, commit: str) -> str:
        return self("diff", "--no-color", "--no-ext-diff", "--relative", f"{commit}^", commit)

    def go_to(self, commit: str) -> None:
        """Without anything that an earlier build left, which Maven might take for up to date."""
        self("reset", "--quiet", "--hard", commit)
        self("clean", "-qxdf")

    def pick(self, commit: str) -> str | None:
        """The commit again, on top of this tree's. None if it does not fit there."""
        if self.ask(*self._identity(), "cherry-pick", commit) is None:
            self.ask("cherry-pick", "--abort")
            return None
        return self.head

    @property
    def head(self) -> str:
        return self("rev-parse", "HEAD").strip()

    def _identity(self) -> tuple[str, ...]:
        is_known = self.ask("config", "user.name") and self.ask("config", "user.email")
        return () if is_known else ("-c", "user.name=RefactorGPT", "-c", "user.email=refactorgpt@localhost")
