"""Where new functions, constants and imports go in a Python file."""

import re
from collections.abc import Sequence
from dataclasses import replace

from refactorgpt.code.comments import attached, gap, prose, said, spaced
from refactorgpt.code.dialect import Constant, Helper, is_a_user
from refactorgpt.code.editing import substitute
from refactorgpt.code.expressions import Call, Compare, Global, words_of
from refactorgpt.code.nodes import Node, find
from refactorgpt.code.statements import (
    Assign,
    Definition,
    Function,
    If,
    Import,
    Lines,
    Module,
    Statement,
    Try,
    is_docstring,
    lone_arm,
)

FILE_HEADER = re.compile(r"(?i)^!|coding[:=]|copyright|licen[sc]e|author|program|exercise|assignment|script")


def is_main_guard(statement: Node) -> bool:
    arm = lone_arm(statement)
    return arm is not None and isinstance(arm.test, Compare) and words_of(arm.test.right) == "__main__"


def is_constant(statement: Statement) -> bool:
    target = statement.target if isinstance(statement, Assign) else None
    return isinstance(target, Global) and (target.name.isupper() or target.name.startswith("__"))


def is_preamble(statement: Statement) -> bool:
    """An import, a definition, or a constant that calls nothing."""
    is_plain = is_constant(statement) and not find(Call, statement)
    return is_plain or is_docstring(statement) or isinstance(statement, Import | Definition)


def with_helper(module: Module, helper: Helper, blank_lines: int) -> Module:
    """A method goes below its last user, and a function above its first user."""
    new, statements = helper.function, module.body.statements
    if new.receiver:
        last = _last_helper(module, helper)
        return substitute(module, {last: (last, spaced(new))})
    user = next(at for at, each in enumerate(statements) if any(c.callee is new.callee for c in find(Call, each)))
    if not isinstance(statements[user], Definition):
        definitions = [at for at, each in enumerate(statements[:user]) if isinstance(each, Definition)]
        running = (at for at, each in enumerate(statements) if not is_preamble(each))
        imports = [at for at, each in enumerate(statements[:user]) if isinstance(each, Import)]
        below = (at for at in running if at > max(imports, default=-1))
        user = definitions[-1] + 1 if definitions else next(below, user)
    return inserted(module, min(user, len(statements) - 1), new, blank_lines, blank_lines)


def with_constant(module: Module, constant: Constant, blank_lines: int) -> Module:
    statements, new = module.body.statements, Assign(constant.use, constant.value)
    ends = (at for at, each in enumerate(statements) if isinstance(each, Definition) or not is_preamble(each))
    ahead = next((at for at in ends if not _only_imports(statements[at])), 0)
    user = next(
        at for at, each in enumerate(statements) if any(n.name == constant.use.name for n in find(Global, each))
    )
    first_definition = next((at for at, each in enumerate(statements) if isinstance(each, Definition)), 0)
    late_imports = [at + 1 for at, each in enumerate(statements[:first_definition]) if isinstance(each, Import)]
    at = min(max([ahead, *late_imports]), user)
    while at < user and isinstance(statements[at], Assign) and isinstance(statements[at].children[-1], Global):
        at += 1
    follows_a_constant = at > 0 and isinstance(statements[at - 1], Assign)
    follows_a_constant = follows_a_constant and not any(
        n.name.startswith("__") for n in find(Global, statements[at - 1])
    )
    below = blank_lines if isinstance(statements[at], Definition) else 1
    is_in_a_row = follows_a_constant and is_constant(statements[at - 1]) and not _has_a_heading(statements[:at])
    is_in_a_row = is_in_a_row and "\n" not in (words_of(constant.value) or "")
    return inserted(module, at, new, 0 if is_in_a_row else 1, below)


def _has_a_heading(statements: Sequence[Statement]) -> bool:
    """Whether their last paragraph has a comment, which would seem to speak of what is added to it."""
    first = next((each for each in reversed(statements) if each.above), None)
    return bool(first and is_constant(first) and attached(first))


def _only_imports(statement: Statement) -> bool:
    """Such as `if TYPE_CHECKING:`, or a `try` around an import."""
    return isinstance(statement, If | Try) and bool(find(Import, statement)) and not find(Call, statement)


def inserted(module: Module, at: int, new: Statement, above: int, below: int) -> Module:
    """Above the statement at this place, with blank lines. The comments at the head of the file stay there."""
    statements = list(module.body.statements)
    old = statements[at]
    if at:
        new = spaced(new, above)
    else:
        header = header_of(statements)
        old = replace(old, above=old.above[len(header) :])
        header = header[len(gap(header)) : len(header) - len(gap(header[::-1]))]
        new = replace(new, above=(*header, *[""] * max(above, 1), *new.above)) if said(header) else new
    statements[at : at + 1] = [new, spaced(old, below)]
    return replace(module, body=replace(module.body, statements=tuple(statements)))


def header_of(statements: Sequence[Statement]) -> Lines:
    """Those lines above the first statement that speak of the whole file."""
    first, own = statements[0], attached(statements[0])
    is_header = not isinstance(first, Definition) or FILE_HEADER.search(prose(own)) or len(own) > 3
    return (
        first.above if is_header and _heads_the_file(first, statements) else first.above[: len(first.above) - len(own)]
    )


def _heads_the_file(first: Statement, statements: Sequence[Statement]) -> bool:
    """A comment on the first line speaks of the whole file, unless it is one of several headings."""
    has_siblings = any(attached(each) for each in statements[1:] if not isinstance(each, Definition))
    return bool(FILE_HEADER.search(prose(attached(first)))) or len(attached(first)) > 2 or not has_siblings


def _last_helper(module: Module, helper: Helper) -> Statement:
    host = next(each for each in find(Function, module) if each.callee is helper.host.callee)
    body = next(each.body for each in (module, *find(Definition, module)) if host in each.body.statements)
    last = [each for each in body.statements if isinstance(each, Function) and is_a_user(each, helper)][-1]
    for statement in body.statements[body.statements.index(last) + 1 :]:
        if not isinstance(statement, Function) or statement.origin:
            break
        last = statement
    return last
