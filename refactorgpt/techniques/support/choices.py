"""Finds the places where code picks a branch by one value, however that is written."""

from collections.abc import Iterator
from dataclasses import replace

from refactorgpt.code.conditions import Dispatch, Entry, dispatch_of
from refactorgpt.code.effects import is_pure
from refactorgpt.code.routine import Routine
from refactorgpt.code.statements import Block, If, Jump, Statement, leaves, lone_arm

LEAST_ENTRIES = 3


def choices(routine: Routine, least: int = LEAST_ENTRIES) -> Iterator[tuple[tuple[Statement, ...], Dispatch]]:
    """Each with its statements. Tests in a row that each leave are one choice, and an exit after it is its default."""
    for block in routine.blocks:
        at, statements = 0, block.statements
        while at < len(statements):
            run = _exits_from(statements[at:]) or statements[at : at + 1]
            at += len(run)
            whole = If(tuple(arm for each in run if (arm := lone_arm(each)))) if run[1:] else run[0]
            found = dispatch_of(whole, routine.dialect)
            if not found or len(found.entries) < least or not is_pure(found.subject):
                continue
            keys = [value.key for entry in found.entries for value in entry.values]
            ending = statements[at] if at < len(statements) and isinstance(statements[at], Jump) else None
            if ending and not found.default and all(leaves(entry.statements) for entry in found.entries):
                run, found = (*run, ending), replace(found, default=Entry((), Block((ending,)), (ending,)))
            yield from [(run, found)] if len(set(keys)) == len(keys) else ()


def _exits_from(statements: tuple[Statement, ...]) -> tuple[Statement, ...]:
    is_exit = ((arm := lone_arm(each)) is not None and leaves(arm.body.statements) for each in statements)
    return statements[: next((at for at, holds in enumerate(is_exit) if not holds), len(statements))]
