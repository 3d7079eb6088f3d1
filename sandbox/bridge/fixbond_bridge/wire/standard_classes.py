"""The closed tables of classes that the judge recognises by name. A name that is not here resolves to nothing."""

import collections
import collections.abc
import datetime
import functools
import io
import numbers
import os
import sys
import types
from typing import Any

from .containers import CONTAINER_BY_TYPE
from .values import VALUE_BY_TYPE

Name = tuple[str, str]


def name_of(cls: type) -> Name:
    return str(cls.__module__), cls.__qualname__


def empty_instance(cls: type) -> Any:
    """Make an object without running any of its class's code. A date takes only a true `tzinfo` as its zone."""
    try:
        return object.__new__(cls)
    except TypeError:
        return datetime.tzinfo.__new__(cls)


def _by_name(*classes: type) -> dict[Name, type]:
    return {name_of(cls): cls for cls in classes}


#: A mirror whose original derives from one of these is registered with it.
ABSTRACT = _by_name(
    *(cls for cls in vars(collections.abc).values() if isinstance(cls, type) and cls.__module__ == "collections.abc"),
    *(getattr(numbers, name) for name in numbers.__all__),
    io.IOBase,
    io.RawIOBase,
    io.BufferedIOBase,
    io.TextIOBase,
    os.PathLike,
)

#: Classes that arrive as the judge's own. None of their constructors touches anything outside the process.
HARMLESS = {**_by_name(object, type, bool, type(None), datetime.tzinfo, *VALUE_BY_TYPE, *CONTAINER_BY_TYPE), **ABSTRACT}

#: What a proxy may give as its `__class__`, so that `isinstance` and `inspect` see what it stands for.
_DISGUISES = _by_name(
    types.FunctionType,
    types.BuiltinFunctionType,
    types.MethodType,
    types.GeneratorType,
    types.CoroutineType,
    types.AsyncGeneratorType,
    types.MappingProxyType,
    types.SimpleNamespace,
    types.GenericAlias,
    functools.partial,
    property,
    io.StringIO,
    io.BytesIO,
    collections.ChainMap,
    type({}.keys()),
    type({}.values()),
    type({}.items()),
    *map(type, (iter([0]), iter((0,)), iter(range(0)), reversed([0]), reversed((0,)))),
)


def disguise_for(name: Name) -> type | None:
    loaded = sys.modules.get("_asyncio")
    return (_DISGUISES if loaded is None else {**_DISGUISES, **_by_name(loaded.Future, loaded.Task)}).get(name)
