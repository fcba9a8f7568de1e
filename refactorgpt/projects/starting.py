"""Starts or resumes a project run, and keeps the user's repository, the branch and the store in step."""

import hashlib
import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from filelock import FileLock, Timeout

from refactorgpt.config import Settings
from refactorgpt.domain.errors import ProductError, Refused
from refactorgpt.domain.project import Options, Project, Result
from refactorgpt.domain.report import Report
from refactorgpt.domain.run import Status
from refactorgpt.projects.builds import build_for
from refactorgpt.projects.git import Repository
from refactorgpt.projects.project_run import ProjectRun
from refactorgpt.projects.report import report_of
from refactorgpt.sandbox import clear_scratch
from refactorgpt.store import Database, ReportStore
from refactorgpt.wiring import Product


def refactor_project(
    settings: Settings,
    folder: Path,
    branch: str,
    options: Options,
    tell: Callable[[str], None],
    limits_are_totals: bool = False,
) -> Report:
    """A failure after the start is told in the report, whose status is then `failed`.

    With `limits_are_totals`, the classes of earlier runs count towards the limit, and a run that ended stays ended.
    """
    build, repository = build_for(folder), Repository(folder)
    report_id = hashlib.sha256(repr((str(repository.folder), branch, options.plan_only)).encode()).hexdigest()[:32]
    with (
        Database(settings) as database,
        Product(settings) as product,
        _alone(settings, report_id) as scratch,
    ):
        store = ReportStore(database)
        project = _starting_point(store.get(report_id), repository, branch, options, tell)
        if limits_are_totals and project.status is Status.DONE:
            return report_of(report_id, project)
        if limits_are_totals and options.most_classes:
            options = replace(options, most_classes=max(0, options.most_classes - len(project.classes)))
        if project.status is Status.DONE and not project.left:
            tell(f"Every file has had its turn on the branch {branch}. To start anew, delete it or name another.")
            return report_of(report_id, project)
        tree = repository.clone(scratch / "tree", project.tip)

        def publish(current: Project) -> None:
            nonlocal project
            if options.plan_only:
                project = _as_a_plan(current)
                store.save(report_of(report_id, project))
                return
            standing = repository.tip_of(branch)
            if standing not in (None, project.tip, project.previous_tip):
                raise Refused("branch_moved", f"The branch {branch} was changed meanwhile, and was left as it is.")
            repository.take(tree, current.tip)
            project = replace(current, previous_tip=standing or current.base)
            store.save(report_of(report_id, project))
            if standing or project.tip != project.base:
                repository.move(branch, project.tip)

        try:
            ProjectRun(project, build(tree, scratch, options, product), publish, tell).execute()
        except ProductError as error:
            if not project.before:
                raise
            project = replace(
                project, status=Status.FAILED, error=f"{error.message} The same command goes on from here."
            )
            store.save(report_of(report_id, project))
    return report_of(report_id, project)


def _starting_point(
    earlier: Report | None, repository: Repository, branch: str, options: Options, tell: Callable[[str], None]
) -> Project:
    tip, project = repository.tip_of(branch), earlier and earlier.project
    if project and not options.plan_only and _goes_on(project, tip, repository):
        if project.left or project.status is not Status.DONE:
            tell(f"Going on: {len(project.classes)} files are done.")
        backends = dict.fromkeys([*project.backend.split(", "), options.backend])
        return replace(project, backend=", ".join(backends), error=None)
    if tip and not options.plan_only:
        raise Refused(
            "branch_exists", f"The branch {branch} holds other work, and was left as it is. Name another with --branch."
        )
    repository.require_room_for(branch)
    notes = ["The changes that you have not committed were left out."] if repository.has_changes else []
    return Project(str(repository.folder), branch, repository.head, options.backend, notes=tuple(notes))


def _goes_on(project: Project, tip: str | None, repository: Repository) -> bool:
    """The branch may be one step behind the record, since the record is written first."""
    if not repository.resolve(project.tip):
        return False
    if tip:
        return tip in (project.tip, project.previous_tip)
    is_unfinished = project.status is not Status.DONE or project.left > 0
    return is_unfinished and project.base == repository.head and project.base in (project.tip, project.previous_tip)


@contextmanager
def _alone(settings: Settings, report_id: str) -> Iterator[Path]:
    """A folder to work in. What a killed run left is cleared away with it."""
    home = settings.cache_dir / "projects" / report_id
    home.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(home.with_suffix(".lock")).acquire(blocking=False)
    except Timeout as error:
        raise Refused("already_running", "Another RefactorGPT is at work on this project and branch.") from error
    with lock:
        clear_scratch()
        try:
            # A new name, since a killed run's build may still be writing to the old one.
            (scratch := home.resolve() / secrets.token_hex(4)).mkdir()
            yield scratch
        finally:
            shutil.rmtree(home, ignore_errors=True)


def _as_a_plan(project: Project) -> Project:
    """A plan is a whole run whose commits stay in the clone."""
    records = (replace(each, result=Result.PLANNED, commit=None) if each.commit else each for each in project.classes)
    return replace(project, classes=tuple(records))
