"""Lays out a project's dependency graph: the classes on a circle, in the order of their paths."""

import math
from dataclasses import dataclass

from refactorgpt.domain.project import Project, class_name

MOST_DRAWN = 80


@dataclass(frozen=True)
class Point:
    name: str
    x: float
    y: float
    degrees: float
    smells: int
    is_changed: bool


def layout(project: Project, radius: int) -> tuple[list[Point], list[tuple[Point, Point]]]:
    """The points and the edges. Of a large project, the classes with most smells."""
    smells = {path: len(found) for path, found in project.before.smells.items()} if project.before else {}
    drawn = sorted(sorted(project.graph, key=lambda path: -smells.get(path, 0))[:MOST_DRAWN])
    changed = {record.path for record in project.committed}
    points = {}
    for at, path in enumerate(drawn):
        turn = 2 * math.pi * at / len(drawn)
        x, y = (round(radius * side(turn), 1) for side in (math.cos, math.sin))
        points[path] = Point(class_name(path), x, y, round(math.degrees(turn), 1), smells.get(path, 0), path in changed)
    edges = [(points[path], points[used]) for path in drawn for used in project.graph[path] if used in points]
    return list(points.values()), edges
