"""What the subject is told of a class of the judge's, to build a stub of it."""

import datetime
import os
from typing import Any

from ..wire import specials
from ..wire.containers import container_beneath
from ..wire.draining import ITERATOR_MODULES
from ..wire.standard_classes import ABSTRACT
from ..wire.values import value_beneath
from .allowed import is_mock, is_test_case
from .grants import Grants


def shows_members(grants: Grants, cls: Any) -> bool:
    return issubclass(type(cls), type) and grants.allowed.is_tests(cls) and not (is_mock(cls) or is_test_case(cls))


def describe_class(grants: Grants, cls: type) -> tuple[Any, ...]:
    if not isinstance(cls, type):
        raise TypeError("only a class can be described")
    allowed = grants.allowed
    copied = value_beneath(cls)
    beneath = copied or container_beneath(cls)
    exceptions = (base for base in cls.__mro__ if issubclass(base, BaseException) and grants.names.of(base))
    native = (
        beneath.kind if beneath else next(exceptions, datetime.tzinfo if issubclass(cls, datetime.tzinfo) else object)
    )

    owners = {name: next((base for base in cls.__mro__ if name in vars(base)), None) for name in specials.FORWARDED}
    local = (None, object, *(copied.kind.__mro__ if copied else ()))
    defined = {name: vars(owner)[name] for name, owner in owners.items() if owner is not None and owner not in local}
    forwarded = {name for name, method in defined.items() if method is not None}
    if "__next__" in forwarded:
        forwarded.add("__length_hint__")
    if copied is None:
        forwarded.add("__repr__")
    if allowed.is_sealed(cls):
        forwarded = {"__fspath__", "__str__"} if issubclass(cls, os.PathLike) else set()

    own = [base for base in cls.__mro__ if allowed.is_tests(base)]
    foreign = [base for base in cls.__mro__[1:] if base not in (*own, *native.__mro__, *ABSTRACT.values())]
    return (
        cls.__name__,
        grants.definitions.home(cls),
        tuple(grants.grant(base, usable=False).number for base in cls.__bases__ if base in own),
        native,
        tuple(base for base in ABSTRACT.values() if issubclass(cls, base) and grants.names.of(base)),
        tuple(base for base in foreign if own and not is_mock(cls) and grants.names.of(base)),
        cls if grants.names.of(cls) else grants.grant(cls, usable=False).spec,
        tuple(sorted(forwarded)),
        tuple(name for name, method in defined.items() if method is None),
        tuple(name for base in own for name in vars(base) if hasattr(native, name)),
        cls.__module__ in ITERATOR_MODULES and {"__iter__", "__next__"} <= forwarded,
        type(cls) if grants.names.of(type(cls)) else None,
        shows_members(grants, cls),
    )
