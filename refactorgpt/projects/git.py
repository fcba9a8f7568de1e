"""The user's repository, and a clone of it. Nothing here touches their checkout, their index or their HEAD."""

import os
import shlex
import shutil
import subprocess
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from refactorgpt.domain.errors import Refused, ToolFailed

# A hook is more of the project's code, and would be run with the user's whole environment.
SETTINGS = ("-c", f"core.hooksPath={os.devnull}", "-c", "core.fsmonitor=false", "-c", "commit.gpgsign=false")
PLACES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")
INHERITED = ("user.name", "user.email", "core.autocrlf", "core.eol")
FETCH = ("fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-auto-gc", "--no-recurse-submodules")
SUBMODULE = "160000"


class Git:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def __call__(self, *arguments: str, stdin: str = "") -> str:
        done = self._run(arguments, stdin)
        if done.returncode:
            raise ToolFailed("git_failed", f"git failed: {done.stderr.decode(errors='replace').strip()}")
        return done.stdout.decode(errors="replace")

    def ask(self, *arguments: str) -> str | None:
        """None where it fails."""
        done = self._run(arguments, "")
        return None if done.returncode else done.stdout.decode(errors="replace").strip()

    def resolve(self, name: str) -> str | None:
        return self.ask("rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}")

    def listed(self, *arguments: str) -> list[str]:
        """For a command that is asked to end each entry with NUL."""
        return self(*arguments).split("\0")[:-1]

    def clone_to(self, top: Path, commit: str) -> None:
        """With the submodules that are checked out here. Plugins that read `.git` fail in a linked worktree."""
        own, store = (self("rev-parse", part).strip() for part in ("--show-toplevel", "--absolute-git-dir"))
        # The user's trust names the checkout, and a clone asks about the folder that holds its history.
        trust = ("-c", f"safe.directory={store}")
        sender = f"--upload-pack={shlex.join(['git', *trust, 'upload-pack'])}"
        self(*trust, "clone", "--quiet", "--shared", "--no-checkout", sender, "--", store, str(top))
        clone = Git(top)
        if not clone.resolve(commit):
            clone(*FETCH, sender, store, commit)
        for name in INHERITED:
            if value := self.ask("config", name):
                clone("config", name, value)
        clone("checkout", "--quiet", "--detach", commit)
        for entry in clone.listed("ls-files", "--stage", "-z"):
            (mode, pinned, _), path = entry.partition("\t")[0].split(), entry.partition("\t")[2]
            if mode == SUBMODULE and Path(own, path, ".git").exists():
                Git(Path(own, path)).clone_to(top / path, pinned)

    def _run(self, arguments: Iterable[str], stdin: str) -> "subprocess.CompletedProcess[bytes]":
        environment = {k: v for k, v in os.environ.items() if k not in PLACES and not k.startswith("OPENAI_")}
        environment |= {"GIT_OPTIONAL_LOCKS": "0", "GIT_LITERAL_PATHSPECS": "1"}
        try:
            argv = ["git", *SETTINGS, *arguments]
            return subprocess.run(argv, cwd=self.folder, env=environment, input=stdin.encode(), capture_output=True)
        except FileNotFoundError as error:
            raise ToolFailed("no_git", "This needs git, and it is not on the PATH.") from error


class Repository(Git):
    def __init__(self, folder: Path) -> None:
        """`folder` holds the project, and need not be the repository's top."""
        super().__init__(folder.resolve())
        found = self._run(("rev-parse", "--show-prefix"), "")
        if b"safe.directory" in found.stderr:
            remedy = found.stderr.decode(errors="replace").strip().splitlines()[-1].strip()
            raise Refused(
                "not_trusted", f"git does not trust {folder}, since another user owns it. If you do, run: {remedy}"
            )
        head = self.resolve("HEAD")
        if not head or not self.ask("ls-tree", "HEAD", "."):
            raise Refused(
                "not_committed", f"{folder} is not committed to git. Commit it first: git init; git add .; git commit"
            )
        self.prefix, self.head = found.stdout.decode().strip(), head

    @property
    def has_changes(self) -> bool:
        return bool(self("status", "--porcelain", "--untracked-files=no", "."))

    def tip_of(self, branch: str) -> str | None:
        if branch.startswith("-") or self.ask("check-ref-format", "--branch", branch) != branch:
            raise Refused("bad_branch", f"{branch!r} cannot be the name of a branch.")
        return self.resolve(f"refs/heads/{branch}")

    def require_room_for(self, branch: str) -> None:
        """git keeps branches as files, so `a` and `a/b` cannot both exist."""
        for other in self("for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads").splitlines():
            if other.startswith(f"{branch}/") or branch.startswith(f"{other}/"):
                raise Refused(
                    "bad_branch",
                    f"git allows no branch {branch} beside your branch {other}. Name another with --branch.",
                )

    def take(self, clone: "Clone", commit: str) -> None:
        if not self.resolve(commit):
            self("-c", "protocol.version=2", *FETCH, str(clone.top), commit)

    def move(self, branch: str, commit: str) -> None:
        """git refuses if the user has the branch checked out."""
        if self.tip_of(branch) != commit:
            self("branch", "--force", "--no-track", branch, commit)

    def archive(self, commit: str) -> bytes:
        """The project's folder at that commit, as a zip file."""
        return self._run(("archive", "--format=zip", commit), "").stdout

    def clone(self, top: Path, commit: str) -> "Clone":
        self.clone_to(top, commit)
        return Clone(top, self)


class Clone(Git):
    def __init__(self, top: Path, origin: Repository) -> None:
        super().__init__(top / origin.prefix)
        self.top = top
        self.origin = origin
        self._carried: Sequence[str] = ()

    def files(self) -> list[str]:
        return self.listed("ls-files", "-z")

    def carry(self, paths: Sequence[str]) -> None:
        """Copies files that the build needs and that are not committed, now and after each cleaning."""
        self._carried = paths
        for path in paths:
            (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
            with suppress(FileNotFoundError):
                shutil.copy2(self.origin.folder / path, self.folder / path)

    def commit(self, paths: Iterable[str], message: str) -> str:
        self("add", "--force", "--", *paths)
        self(*self._identity(), "commit", "--quiet", "--file", "-", stdin=message)
        return self.head

    def diff(self, commit: str) -> str:
        return self("diff", "--no-color", "--no-ext-diff", "--relative", f"{commit}^", commit)

    def go_to(self, commit: str) -> None:
        """Without anything that an earlier build left, which the next might take for up to date."""
        self("reset", "--quiet", "--hard", commit)
        self("clean", "-qxdf")
        self.carry(self._carried)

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
