"""The subject's objects as the judge holds them."""

import weakref
from collections import deque
from collections.abc import Callable
from typing import Any

from ..wire.calls import rebuild_exception
from ..wire.codec import Node, Reader
from ..wire.containers import Container, container_beneath
from ..wire.errors import Malformed
from ..wire.peer import Notice
from ..wire.standard_classes import empty_instance
from ..wire.values import Value, value_beneath
from .ledger import Ledger
from .mirrors import Mirrors
from .module_proxy import module_proxy_class
from .predicates import ARRAY_HOOKS, is_predicate
from .remote import Ask, Remote
from .test_code import TestCode, steers_runner


def _is_data(name: str, value: Any) -> bool:
    return not (steers_runner(name) or name in ARRAY_HOOKS or (is_predicate(name) and callable(value)))


class _Held:
    __slots__ = ("find", "identity", "mentions", "number")

    def __init__(self, number: int, identity: int) -> None:
        self.number, self.identity, self.mentions = number, identity, 1
        self.find: Callable[[], Any] = lambda: None


class Proxies:
    def __init__(self, ask: Ask, tests: TestCode, ledger: Ledger) -> None:
        self.remote = Remote(ask, ledger, self._newest)
        self._held: dict[int, _Held] = {}
        #: In a test that calls `id`, proxies stay alive here, so that one object has one address.
        self.kept: list[Any] | None = None
        self._numbers = self.remote.numbers
        self._released: deque[tuple[int, int]] = deque()
        self._layouts: dict[int, tuple[type, Value | None, Container | None]] = {}
        self._mirrors = Mirrors(self.remote, tests)
        self._module_class = module_proxy_class(self.remote, tests)

    def number_of(self, value: Any) -> int | None:
        return self._numbers.get(id(value))

    def holds(self, value: Any) -> bool:
        return id(value) in self._numbers

    def _newest(self, count: int) -> list[Any]:
        # In one step, which neither the collector nor another thread can come between.
        recent = [*self._held.values()][-count:]
        return [proxy for held in recent if (proxy := held.find()) is not None]

    def end_test(self) -> None:
        self.kept = None
        self.remote.commitments.end_test()
        self.remote.deep_copies.end_test()
        self._mirrors.sent.end_test()

    def take_notices(self) -> list[Notice]:
        self.remote.drains.interrupt()
        if not self._released:
            return []
        pairs: list[int] = []
        try:
            while self._released:
                pairs += self._released.popleft()
        except IndexError:
            pass  # Another thread took the last.
        return [("release", *pairs)] if pairs else []

    def read(self, node: list[Node], reader: Reader) -> Any:
        tag, number = node[:2]
        if type(number) is not int:
            raise Malformed("a handle is not a number")
        if tag == "class":
            return self._mirrors.value(number)
        if tag not in ("module", "object", "exception"):
            raise Malformed("a node has an unknown tag")
        parts = reader.read_all(node[2:])
        held = self._held.get(number)
        known = None if held is None else held.find()
        if held is not None and known is not None:
            held.mentions += 1
            return known
        if tag == "module":
            return self._hold(number, self._module_class(*parts))
        return self._make_exception(number, *parts) if tag == "exception" else self._make(number, parts[0], parts[1:])

    def _make(self, number: int, class_number: int, parts: list[Any]) -> Any:
        if class_number not in self._layouts:
            cls = self._mirrors.mirror(class_number)
            self._layouts[class_number] = cls, value_beneath(cls), container_beneath(cls)
        cls, copied, container = self._layouts[class_number]
        if copied is not None:
            return self._hold(number, copied.make(cls, parts))
        if container is None:
            return self._hold(number, empty_instance(cls))
        kind: Any = container.kind
        proxy = self._hold(number, kind.__new__(cls))
        # C code such as json's reads a container's storage without calling its methods.
        self.remote.content(proxy)
        return proxy

    def _make_exception(self, number: int, class_number: int, *parts: Any) -> BaseException:
        args, attributes, cause, context, suppress_context = parts
        cls = self._mirrors.value(class_number)
        if self.holds(cls):
            error: BaseException = self._hold(number, rebuild_exception(cls, args, ()))
        else:
            error = rebuild_exception(cls, args, [pair for pair in attributes if _is_data(*pair)])
            self._released.append((number, 1))
        error.__cause__, error.__context__, error.__suppress_context__ = cause, context, suppress_context
        return error

    def _hold(self, number: int, proxy: Any) -> Any:
        held = self._held[number] = _Held(number, id(proxy))
        self._numbers[held.identity] = number
        if self.kept is not None:
            self.kept.append(proxy)
        try:
            held.find = weakref.ref(proxy, lambda _: self._release(held))
        except TypeError:
            # Subclasses of int, bytes and tuple take no weak references, so they stay until the run ends.
            held.find = lambda: proxy
        return proxy

    def _release(self, held: _Held) -> None:
        del self._numbers[held.identity]
        if self._held.get(held.number) is held:
            del self._held[held.number]
        self._released.append((held.number, held.mentions))
