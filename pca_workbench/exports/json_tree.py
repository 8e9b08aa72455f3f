"""A tree of frozen dataclasses, tuples and arrays as JSON, and back by its type hints.

Reading stops at the first fault, so a hostile file costs no more than its parsing.
"""

import base64
import inspect
import json
import math
from collections.abc import Iterator, Mapping
from dataclasses import MISSING, fields, is_dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import numpy as np

from pca_workbench.analysis.settings import Share

KIND = "@kind"  # names the class, where a field allows several
MOST_SPELLED = 10_000  # numbers in an array that is written to be read by people
MOST_EXACT = 1_000_000  # a larger matrix keeps 6 of each number's 8 bytes: 11 digits
PIECE = 3 << 16  # numbers in one base64 string; other threads run between them
DTYPES = {name: np.dtype(name).newbyteorder("<") for name in ("float64", "int64", "bool")}
_NOT_FINITE = ("nan", "inf", "-inf")
_LARGEST_INT = 2**62


class Fault(Exception):
    """What is wrong, and the keys that lead to it."""

    def __init__(self, what: str, *where: str | int) -> None:
        self.what, self.where = what, where

    def __str__(self) -> str:
        return f"{'.'.join(map(str, self.where))} {self.what}".strip()


def json_pieces(value: Any, indent: str = "\n") -> Iterator[str]:
    """The value's JSON, in pieces that are each quick to make."""
    if isinstance(value, np.ndarray):
        yield from _array_pieces(value, indent)
    elif isinstance(value, Share):
        yield repr(float(value.fraction))
    elif is_dataclass(value):
        tag = {KIND: type(value).__name__} if type(value).__base__ is not object else {}
        parts = {part.name: getattr(value, part.name) for part in fields(value) if part.init}
        for index, (key, part) in enumerate((tag | parts).items()):
            yield f'{"," if index else "{"}{indent} "{key}": '
            yield from json_pieces(part, indent + " ")
        yield indent + "}" if tag or parts else "{}"
    elif isinstance(value, Mapping):
        yield from json_pieces(tuple(value.items()), indent)
    elif isinstance(value, frozenset):
        yield from json_pieces(sorted(value), indent)
    elif isinstance(value, tuple | list) and not set(map(type, value)) <= {str, int}:
        for index, item in enumerate(value):
            yield ", " if index else "["
            yield from json_pieces(item, indent)
        yield "]"
    elif isinstance(value, float) and not math.isfinite(value):
        yield f'"{value}"'
    else:
        plain = value.item() if isinstance(value, np.generic) else value
        yield json.dumps(plain, ensure_ascii=False)


def _array_pieces(array: np.ndarray, indent: str) -> Iterator[str]:
    name = {"f": "float64", "i": "int64", "u": "int64", "b": "bool"}[array.dtype.kind]
    if name == "float64" and 0 < array.size <= MOST_SPELLED and not np.isinf(array).any():
        yield json.dumps(array.tolist()).replace("NaN", "null")
        return
    dtype = DTYPES[name]
    kept = 6 if name == "float64" and array.ndim > 1 and array.size > MOST_EXACT else dtype.itemsize
    yield f'{{"type": "{name}", "shape": {list(array.shape)}, "bytes": {kept}, "base64": ['
    for start in range(0, array.size, PIECE):
        cells = array.flat[start : start + PIECE].astype(dtype, copy=False)
        leading = cells.view(np.uint8).reshape(-1, dtype.itemsize)[:, -kept:]
        yield f'{"," if start else ""}{indent} "{base64.b64encode(leading.tobytes()).decode()}"'
    yield "]}"


def revived(hint: Any, data: Any) -> Any:
    """Parsed JSON as a value of the hinted type. Raises `Fault`."""
    origin, arguments = get_origin(hint) or hint, get_args(hint)
    if origin in (Union, UnionType):
        return _any_of(arguments, data)
    if origin is Literal:
        if not any(type(data) is type(choice) and data == choice for choice in arguments):
            raise Fault(f"should be one of {', '.join(map(str, arguments))}")
        return data
    if origin is np.ndarray:
        return _array(data, arguments)
    if origin in (tuple, frozenset):
        return origin(_items(arguments if origin is tuple else (*arguments, ...), data))
    if origin in (Mapping, dict):
        return dict(_items((tuple[*arguments], ...), data))  # type: ignore[valid-type]
    if origin is Share:
        if type(data) is not float or not 0 < data <= 1:
            raise Fault("should be a share above 0 and up to 1")
        return Share(data)
    if origin in (str, int, float, bool, NoneType):
        return _plain(origin, data)
    return _instance(origin, data)


def _within(key: str | int, hint: Any, data: Any) -> Any:
    try:
        return revived(hint, data)
    except Fault as fault:
        raise Fault(fault.what, key, *fault.where) from None


def _any_of(hints: tuple[Any, ...], data: Any) -> Any:
    faults = []
    for hint in hints:
        try:
            return revived(hint, data)
        except Fault as fault:
            faults.append(fault)
    raise max(faults, key=lambda fault: len(fault.where))


def _plain(kind: type, data: Any) -> Any:
    if kind is float and data in _NOT_FINITE:
        return float(data)
    if type(data) is int and abs(data) > _LARGEST_INT:
        raise Fault("is too large")
    if kind is float and type(data) in (int, float) and math.isfinite(data):
        return float(data)
    if type(data) is not kind or kind is float:
        words = {str: "text", int: "a whole number", float: "a number", bool: "true or false"}
        raise Fault(f"should be {words.get(kind, 'null')}")
    return data


def _items(hints: tuple[Any, ...], data: Any) -> list[Any]:
    if type(data) is not list:
        raise Fault("should be a list")
    if hints[-1] is not ...:
        if len(data) != len(hints):
            raise Fault(f"should be a list of {len(hints)}")
        return [_within(index, hint, data[index]) for index, hint in enumerate(hints)]
    alike = hints[0] in (str, int) and set(map(type, data)) <= {hints[0]}
    if alike and (hints[0] is str or max(map(abs, data), default=0) <= _LARGEST_INT):
        return data
    return [_within(index, hints[0], item) for index, item in enumerate(data)]


def _array(data: Any, arguments: tuple[Any, ...]) -> np.ndarray:
    try:
        array = np.array(data, dtype=float) if type(data) is list else _unpacked(data)
    except (ValueError, TypeError, KeyError, OverflowError):
        raise Fault("should be an array of numbers") from None
    wanted = get_args(arguments[1])[0] if arguments else None
    if isinstance(wanted, type) and np.dtype(wanted).kind != array.dtype.kind:
        raise Fault(f"should be an array of {wanted.__name__}")
    return array


def _unpacked(data: dict[str, Any]) -> np.ndarray:
    dtype, kept, pieces = DTYPES[data["type"]], data["bytes"], data["base64"]
    if kept != dtype.itemsize and (kept, dtype.kind) != (6, "f"):
        raise ValueError
    # Sized by the text that is there, and never by the shape that it claims.
    cells = np.zeros((sum(map(len, pieces)) * 3 // 4 // kept, dtype.itemsize), np.uint8)
    count = 0
    for piece in pieces:
        leading = np.frombuffer(base64.b64decode(piece, validate=True), np.uint8).reshape(-1, kept)
        cells[count : count + len(leading), -kept:] = leading
        count += len(leading)
    return cells[:count].view(dtype).reshape(data["shape"])


def _instance(base: type, data: Any) -> Any:
    if type(data) is not dict:
        raise Fault("should be an object")
    given = dict(data)
    if (kind := _kinds(base).get(str(given.pop(KIND, base.__name__)))) is None:
        raise Fault("is of an unknown kind")
    hints, required = _fields(kind)
    for name in given:
        if name not in hints:
            raise Fault("is not known", name)
    for name in required:
        if name not in given:
            raise Fault("is missing", name)
    return kind(**{name: _within(name, hints[name], part) for name, part in given.items()})


def _kinds(base: type) -> dict[str, type]:
    kinds = {base.__name__: base} if is_dataclass(base) and not inspect.isabstract(base) else {}
    subclasses: list[type] = base.__subclasses__()
    for kind in subclasses:
        kinds |= _kinds(kind)
    return kinds


@cache
def _fields(kind: type) -> tuple[dict[str, Any], list[str]]:
    """The hint of each field, and those that have no default."""
    hints, given = get_type_hints(kind), [part for part in fields(kind) if part.init]
    required = [part.name for part in given if part.default is part.default_factory is MISSING]
    return {part.name: hints[part.name] for part in given}, required
