"""Turns domain objects into JSON documents and back."""

import functools
from collections.abc import Callable
from types import GenericAlias
from typing import Any, TypeVar

from pydantic import ConfigDict, TypeAdapter

T = TypeVar("T")
_adapter: Callable[[type], TypeAdapter[Any]] = functools.cache(TypeAdapter)


def to_document(value: Any) -> dict[str, Any]:
    document: dict[str, Any] = _adapter(type(value)).dump_python(value, mode="json")
    return document


def from_document(shape: type[T], document: dict[str, Any]) -> T:
    """Fields that the document lacks take their defaults, so documents of earlier releases still open."""
    found: T = _adapter(shape).validate_python(document)
    return found


def schemas_of(shape: type, reference: str) -> dict[str, Any]:
    """The JSON Schemas of a class and of those that it holds, by name. `reference` has `{model}` for such a name."""
    # pydantic takes no settings for a bare dataclass.
    many: Any = GenericAlias(list, shape)
    described = TypeAdapter(many, config=ConfigDict(use_attribute_docstrings=True))
    schemas: dict[str, Any] = described.json_schema(ref_template=reference, mode="serialization")["$defs"]
    return schemas
