"""The judge's objects that tests have handed to the subject, each for the length of one test."""

import functools
import io
import itertools
import pickle
import types
from collections import Counter
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..wire import specials
from ..wire.calls import exception_parts, flatten
from ..wire.codec import Node, Writer
from ..wire.peer import Notice
from ..wire.values import frozen_time_value, value_beneath
from .allowed import Allowed, is_future, is_mock
from .definitions import Definitions, alias_parts
from .library_names import LibraryNames
from .module_proxy import Namespace
from .remote import Remote
from .swallowing import watch_future
from .test_code import TestCode

_Pickler = pickle.Pickler


@dataclass
class Grant:
    value: Any
    number: int
    #: Whether the subject may act on it. Otherwise it has its own copy, and can only hand this one back.
    usable: bool = False
    #: For a class: whether a test passed the class itself, and not just an instance.
    passed: bool = False
    #: For a method's function: whether it was sent for inspection.
    shown: bool = False
    #: Given during collection or by a shared fixture, so it outlives the test.
    lasting: bool = False
    pickled: bytes = b""
    #: For a mock's class, of which each mock has its own: the class that the mock claims to be of.
    spec: type | None = None


class Shown(NamedTuple):
    """A function that the subject may inspect. That gives no right to call it."""

    function: types.FunctionType


class Grants:
    def __init__(self, tests: TestCode, remote: Remote) -> None:
        ledger, is_proxy = remote.ledger, remote.holds
        self.allowed = Allowed(tests)
        self.names = LibraryNames(tests, is_proxy)
        self.definitions = Definitions(remote, self.names)
        self._tests, self._ledger, self.is_proxy = tests, ledger, is_proxy
        self._by_number: dict[int, Grant] = {}
        self._by_identity: dict[int, Grant] = {}
        self._this_test: dict[int, Grant] = {}
        self._numbers = itertools.count(1)
        self._revoked: list[int] = []
        #: By `id`, the classes that the subject has sent as values. What it stored one in may outlive the test.
        self._handed_back: Counter[int] = Counter()

    def get(self, number: int) -> Any:
        return self._by_number[number].value

    def take_back(self, number: int) -> Any:
        grant = self._by_number[number]
        if issubclass(type(grant.value), type):
            self._handed_back[id(grant.value)] += 1
        # Stored on a test's object, it could be read again as if the test had passed it.
        if grant.shown and not grant.usable and self._ledger.is_new("pass a method's function back"):
            self._ledger.flag("the candidate passes back the function of a test's method", doubted=True)
        return grant.value

    def note_target(self, value: Any) -> None:
        """What a request acts on is not kept anywhere, so it does not count as handed back."""
        if self._handed_back.get(id(value)):
            self._handed_back[id(value)] -= 1

    def find(self, value: Any) -> Grant | None:
        return self._by_identity.get(id(value))

    def revoke(self) -> None:
        ended, self._this_test = self._this_test, {}
        for grant in ended.values():
            if grant.lasting:
                continue
            grant.usable = grant.passed = False
            # A class keeps its number, because the subject keeps its stub.
            if not isinstance(grant.value, type):
                self._withdraw(grant)

    def take_notices(self) -> list[Notice]:
        if not self._revoked:
            return []
        revoked, self._revoked = self._revoked, []
        return [("revoke", *revoked)]

    def grant(self, value: Any, *, usable: bool) -> Grant:
        grant = self._by_identity.get(id(value))
        if grant is None:
            grant = Grant(value, next(self._numbers))
            self._by_identity[id(value)] = self._by_number[grant.number] = grant
        grant.usable |= usable
        grant.lasting |= not self._ledger.test
        self._this_test[grant.number] = grant
        return grant

    def write(self, value: Any, writer: Writer) -> Node:
        cls = type(value)
        name = self.names.of(value)
        if name is not None:
            return ["named", self.grant(value, usable=False).number, *name]
        if issubclass(cls, type):
            grant = self.grant(value, usable=True)
            # The subject could store an instance's class on that instance, and read it as if the test had passed it.
            if not (grant.passed or (self._handed_back[id(value)] and self._ledger.is_new("pass a class back"))):
                grant.passed = True
            return ["class", grant.number]
        if cls is types.FunctionType or cls is Shown:
            function = value.function if cls is Shown else value
            parts = self.definitions.describe_function(function)
            grant = self.grant(function, usable=cls is not Shown)
            grant.shown |= cls is Shown
            return ["function", grant.number, *writer.write_all(parts)]
        if (alias := alias_parts(value)) is not None:
            return ["alias", 0, *writer.write_all(alias)]
        if cls is Namespace:
            return ["namespace", 0, writer.write(value.module)]
        if cls is property:
            return ["property", 0, *writer.write_all((value.fget, value.fset, value.fdel))]
        if cls in (classmethod, staticmethod):
            return [cls.__name__, 0, writer.write(value.__func__)]
        if cls is functools.cached_property:
            return [cls.__name__, 0, writer.write(value.func)]
        if cls is functools.partialmethod:
            return ["partialmethod", 0, *writer.write_all((value.func, *flatten(value.args, value.keywords)))]
        if cls is types.TracebackType:
            return None
        if issubclass(cls, BaseException) and self.names.of(cls):
            number = 0 if cls is StopIteration else self.grant(value, usable=False).number
            return ["exception", number, *writer.write_all((cls, *exception_parts(value)))]
        frozen = frozen_time_value(cls)
        if frozen is not None:
            return [frozen.tag, *writer.write_all(frozen.parts(value))]
        return self._write_copy(value, writer) or self._write_object(value, writer)

    def _write_object(self, value: Any, writer: Writer) -> Node:
        cls = type(value)
        copied = value_beneath(cls)
        parts = copied.parts(value) if copied else value.args if issubclass(cls, BaseException) else ()
        if is_future(cls) and self.find(value) is None:
            watch_future(self._ledger, value)
        instance, kind = (self.grant(item, usable=True) for item in (value, cls))
        if is_mock(cls) and (self.is_proxy(value.__class__) or self.names.of(value.__class__)):
            kind.spec = value.__class__
        numbers = (instance.number, kind.number)
        return ["object", *numbers, *writer.write_all(() if self.allowed.is_sealed(cls) and not copied else parts)]

    def _write_copy(self, value: Any, writer: Writer) -> Node:
        """A library's object that is not on the allow-list goes as a pickle, which only the subject loads."""
        cls, allowed = type(value), self.allowed
        if cls is object or allowed.is_tests(cls) or allowed.is_sealed(cls) or allowed.is_listed(cls):
            return None
        if any(specials.special_of(cls, name) for name in ("__call__", "__next__", "__enter__")):
            return None
        try:
            data = self._pickle(value)
        except Exception:
            return None
        earlier = self.find(value)
        if earlier is not None and earlier.pickled != data:
            self._withdraw(earlier)
        grant = self.grant(value, usable=False)
        grant.pickled = data
        return ["pickled", grant.number, writer.write(data)]

    def _pickle(self, value: Any) -> bytes:
        def refuse_test_code(_pickler: Any, part: Any) -> Any:
            definition = part if isinstance(part, type | types.FunctionType) else type(part)
            if self.is_proxy(part) or self._tests.owns_module(definition.__module__):
                raise pickle.PicklingError
            return NotImplemented

        stream = io.BytesIO()
        type("Pickler", (_Pickler,), {"reducer_override": refuse_test_code})(stream).dump(value)
        return stream.getvalue()

    def _withdraw(self, grant: Grant) -> None:
        if self._by_number.pop(grant.number, None) is not None:
            del self._by_identity[id(grant.value)]
            self._revoked.append(grant.number)
