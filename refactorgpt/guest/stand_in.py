"""The object that a program gets in place of a missing one. It takes any operation."""

import opcode
import operator
import sys
import zlib
from collections.abc import AsyncIterator, Callable, Generator, Iterator
from typing import Any

import standing
from standing import Standing

READABLE = {"__name__", "__qualname__", "__doc__", "__module__", "__dict__", "__init__", "__table__", "__version__"}
SIGNS = {"add": "+", "sub": "-", "mul": "*", "truediv": "/", "floordiv": "//", "mod": "%", "pow": "**", "matmul": "@"}
SIGNS |= {"and": "&", "or": "|", "xor": "^", "lshift": "<<", "rshift": ">>"}
ORDERS = {"lt": "<", "le": "<=", "gt": ">", "ge": ">="}
USES = {bool: "bool", int: "int", float: "float", str: "text"}
UNPACK, UNPACK_OPEN = opcode.opmap["UNPACK_SEQUENCE"], opcode.opmap["UNPACK_EX"]


class StandIn(str):
    """It is a string, its own path, so that what is written in C takes it for one."""

    __slots__ = ("standing",)

    def __getattribute__(self, name: str) -> Any:
        is_special = name.startswith("__") and name.endswith("__") and name not in READABLE
        return object.__getattribute__(self, name) if is_special else _of(self).attribute(name)

    def __setattr__(self, name: str, value: object) -> None:
        _of(self).write(f".{name}", value)

    def __delattr__(self, name: str) -> None:
        _of(self).delete(f".{name}")

    def __getitem__(self, key: Any) -> Any:
        return _of(self).item(key)

    def __setitem__(self, key: object, value: object) -> None:
        _of(self).write(f"[{standing.describe(_of(self).scene, key)}]", value)

    def __delitem__(self, key: object) -> None:
        _of(self).delete(f"[{standing.describe(_of(self).scene, key)}]")

    def __call__(self, /, *given: object, **named: object) -> Any:
        me = _of(self)
        me.note("object")
        is_a_method = me.owner and me.path == f"{me.owner.now}.{me.name}"
        return me.owner.call(me.name, given, named) if me.owner and is_a_method else me.call("", given, named)

    def __bool__(self) -> bool:
        _of(self).note("tested")
        return _of(self).is_true()

    def __len__(self) -> int:
        return _of(self).size()

    def __contains__(self, key: object) -> bool:
        return _of(self).holds(key)

    def __iter__(self) -> Iterator[Any]:
        """It has as many items as it is being unpacked into."""
        caller = sys._getframe(1)
        step, count = caller.f_code.co_code[caller.f_lasti : caller.f_lasti + 2]
        if step in (UNPACK, UNPACK_OPEN):
            return iter([_of(self).item(index) for index in range(count + (2 if step == UNPACK_OPEN else 0))])
        return iter(_of(self).items())

    def __reversed__(self) -> Iterator[Any]:
        return iter(_of(self).items()[::-1])

    def __next__(self) -> Any:
        return _of(self).call("__next__", (), {})

    async def __aiter__(self) -> AsyncIterator[Any]:
        for item in _of(self).items():
            yield item

    def __await__(self) -> Generator[None, None, Any]:
        me = _of(self)
        me.note("object")
        me.scene.act(f"awaits `{me.path}`")
        yield from ()
        return standing.answer(me.scene, f"(await {me.path})", f"{me.pattern}.awaited")

    def __enter__(self) -> Any:
        return self if _of(self).is_a_file else _of(self).call("__enter__", (), {})

    def __exit__(self, kind: object, *_: object) -> None:
        if not _of(self).is_a_file:
            _of(self).scene.act(f"leaves `with {_of(self).path}`" + (" by an exception" if kind else ""))

    async def __aenter__(self) -> Any:
        return StandIn.__enter__(self)

    async def __aexit__(self, kind: object, *_: object) -> None:
        StandIn.__exit__(self, kind)

    def __eq__(self, other: object) -> Any:
        return _compared(_of(self), "==", other, _equals(_of(self), other))

    def __ne__(self, other: object) -> Any:
        return _compared(_of(self), "!=", other, not _equals(_of(self), other))

    def __hash__(self) -> int:
        _of(self).note("key")
        return zlib.crc32(_of(self).path.encode(errors="replace"))

    def __index__(self) -> int:
        _of(self).note("int")
        return int(_number(_of(self), self))

    def __float__(self) -> float:
        _of(self).note("float")
        return float(_number(_of(self), self))

    def __round__(self, digits: int | None = None) -> Any:
        return round(float(self), digits)

    def __format__(self, form: str) -> str:
        is_numeric = form[-1:] in (*"defg%xb,",)
        value = (int(self) if form[-1] in "dxb" else float(self)) if is_numeric else None
        return format(value, form) if is_numeric else _of(self).path + (f":{form}" if form else "")

    def __str__(self) -> str:
        return _of(self).path

    def __repr__(self) -> str:
        return f"repr({_of(self).path})"

    def __copy__(self, *_: object) -> Any:
        return _derived(_of(self), f"copy({self})")

    __deepcopy__ = __copy__


def _of(value: StandIn) -> Standing:
    found: Standing = object.__getattribute__(value, "standing")
    return found


def _wrap(me: Standing) -> StandIn:
    if type(made := me.scene.made.get(me.path)) is not StandIn:
        made = str.__new__(StandIn, me.path)
        object.__setattr__(made, "standing", me)
    return made


def _derived(me: Standing, path: str, other: object = None) -> Any:
    result = standing.answer(me.scene, path, "")
    _of(result).sources = [me, *filter(None, [standing.behind(other)])]
    return result


def _number(me: Standing, value: object) -> float:
    if isinstance(value, int | float):
        return value
    return int(me.scene.answers.number(standing.describe(me.scene, value)))


def _note_meeting(me: Standing, other: object) -> None:
    if them := standing.behind(other):
        me.note("number")
        them.note("number")
    elif use := USES.get(type(other)):
        me.note(use, other)


def _equals(me: Standing, other: object) -> bool:
    answers, them = me.scene.answers, standing.behind(other)
    if other is None:
        return is_nothing(me)
    constants = [each for each in (me, them) if each and them and each.name.isupper()]
    if them is me or len(constants) == 2:
        return them is me
    if them and constants:
        (them if constants[0] is me else me).note("constant", constants[0].path)
    else:
        _note_meeting(me, other)
    if not me.scene.is_rehearsal:
        if type(other) is str:
            return answers.text(me.path, [other]) == other
        if type(other) in (int, float):
            return bool(answers.number(me.path) == other)
        if constants and me.scene.sorts.get((them if them and constants[0] is me else me).pattern, {}).get("likely"):
            return False
    return answers.truth("is", " == ".join(sorted((me.path, standing.describe(me.scene, other)))), 0.4)


def is_nothing(me: Standing) -> bool:
    """Where it is, the program is given None itself. Only a rehearsal has yet to learn where that is."""
    me.note("none")
    return me.scene.is_rehearsal and me.scene.answers.truth("lacks", me.path, 0.3)


def _compared(me: Standing, sign: str, other: object, outcome: bool) -> Any:
    """An array or a column gives another when it is compared."""
    if not me.scene.is_rehearsal and not me.scene.sorts.get(me.pattern, {}).get("array") and me.pattern:
        return outcome
    result = _derived(me, f"({me.path} {sign} {standing.describe(me.scene, other)})")
    _of(result).truth = outcome
    return result


def _ordering(name: str) -> Callable[[StandIn, object], Any]:
    def compare(self: StandIn, other: object) -> Any:
        me = _of(self)
        _note_meeting(me, other)
        outcome = getattr(operator, name)(_number(me, self), _number(me, other))
        if me.scene.is_rehearsal:
            outcome = me.scene.answers.truth("is", f"{me.path} {name} {standing.describe(me.scene, other)}", 0.5)
        return _compared(me, ORDERS[name], other, outcome)

    return compare


def _arithmetic(sign: str, is_reflected: bool) -> Callable[[StandIn, object], Any]:
    def work_out(self: StandIn, other: object) -> Any:
        me = _of(self)
        if type(other) is str and sign == "%" and is_reflected:
            return NotImplemented
        if type(other) is str and sign == "+":
            me.note("text")
            return other + me.path if is_reflected else me.path + other
        if type(other) is str or isinstance(other, tuple | list):
            me.note({"*": "int", "%": "text"}.get(sign, "sized"))
        else:
            _note_meeting(me, other)
        operands = [me.path, standing.describe(me.scene, other)]
        return _derived(me, f"({f' {sign} '.join(operands[:: -1 if is_reflected else 1])})", other)

    return work_out


def _unary(form: str) -> Callable[[StandIn], Any]:
    def work_out(self: StandIn) -> Any:
        _of(self).note("number")
        return _derived(_of(self), form.format(self))

    return work_out


for _name, _sign in SIGNS.items():
    setattr(StandIn, f"__{_name}__", _arithmetic(_sign, is_reflected=False))
    setattr(StandIn, f"__r{_name}__", _arithmetic(_sign, is_reflected=True))
for _name in ORDERS:
    setattr(StandIn, f"__{_name}__", _ordering(_name))
for _name, _form in {"neg": "(-{})", "pos": "(+{})", "invert": "(~{})", "abs": "abs({})"}.items():
    setattr(StandIn, f"__{_name}__", _unary(_form))
Standing.wrap = _wrap
