"""The class of mirror classes. It also builds a test's subclass of a mirror in the subject."""

import abc
import sys
import types
from typing import Any, Protocol

from ..wire.calls import fetch_signature
from .class_decorators import ClassDecorators
from .predicates import ARRAY_HOOKS, member_of_namespace
from .remote import Remote
from .sent_classes import SentClasses
from .test_code import TestCode, steers_runner

_LOCAL = frozenset(
    {"__name__", "__qualname__", "__module__", "__doc__", "__class__", "__mro__", "__bases__", "__base__", "mro"}
    | {"__flags__", "__subclasshook__", "__init_subclass__", "__has_metaclass__", "__reduce_ex__", "__reduce__"}
    | {"__copy__", "__deepcopy__", "__mro_entries__", "__prepare__"}
    # An `ExitStack` takes these from the class, and must meet the check on what they swallow.
    | {"__exit__", "__aexit__"}
)
_NOT_KEPT = frozenset({"__slots__", "__init_subclass__", "__del__", "__getattribute__", "__getattr__"})
_AT_CREATION = frozenset({"__classcell__", "__classdictcell__", "__qualname__", "__module__", "__doc__"})


class Registry(Protocol):
    sent: SentClasses
    decorators: ClassDecorators

    def adopt(self, number: int, mirror: type) -> None: ...


def class_special(remote: Remote, name: str) -> Any:
    """Return a special method of the class itself, such as an enum's `__iter__`."""
    return lambda cls, *args: remote.ask("invoke_on_class", cls, name, None, *args)


def mirror_metaclass(remote: Remote, tests: TestCode, registry: Registry) -> type[type]:
    ask = remote.ask

    class MirrorType(type):
        def __new__(mcs, name: str, bases: tuple[type, ...], namespace: dict[str, Any], **keywords: Any) -> Any:
            number = registry.sent.send(name, bases, namespace, keywords)
            # An abstract base would bring a second metaclass. The subject's class has it, which is what counts.
            local = tuple(base for base in bases if remote.holds(base) or type(base) is type)
            cls: Any = type.__new__(mcs, name, local, {k: v for k, v in namespace.items() if k in _AT_CREATION})
            # Added afterwards, so that `__set_name__` runs once, in the subject.
            for key, value in namespace.items():
                if key not in _AT_CREATION | _NOT_KEPT:
                    type.__setattr__(cls, key, value)
            type.__setattr__(cls, "__array_hooks__", ARRAY_HOOKS.intersection(namespace))
            for base in bases:
                if isinstance(base, abc.ABCMeta):
                    base.register(cls)
            registry.adopt(number, cls)
            return cls

        def __init__(cls, *_args: Any, **_keywords: Any) -> None:
            pass

        def __call__(cls, /, *args: Any, **kwargs: Any) -> Any:
            if len(args) == 1 and issubclass(type(args[0]), type) and not kwargs:
                return registry.decorators.call(cls, args[0], sys._getframe(1))
            return remote.commitments.construct(cls, args, kwargs)

        def __getattribute__(cls, name: str) -> Any:
            if name in _LOCAL or not remote.holds(cls):
                return type.__getattribute__(cls, name)
            if steers_runner(name):
                raise AttributeError(name)
            if name == "__signature__":
                return fetch_signature(ask, cls)
            if name == "__dict__":
                return types.MappingProxyType(dict(ask("call_named", "builtins", "dict", None, ask("get", cls, name))))
            return member_of_namespace(remote, tests, cls, name)

        def __setattr__(cls, name: str, value: Any) -> None:
            ask("set", cls, name, value)

        def __delattr__(cls, name: str) -> None:
            ask("delete", cls, name)

        def __dir__(cls) -> list[str]:
            return list(ask("call_named", "builtins", "dir", None, cls))

        def __instancecheck__(cls, instance: Any) -> bool:
            return type.__instancecheck__(cls, instance) or _is_virtual(cls, "isinstance", instance)

        def __subclasscheck__(cls, subclass: type) -> bool:
            return type.__subclasscheck__(cls, subclass) or _is_virtual(cls, "issubclass", subclass)

    def _is_virtual(cls: Any, check: str, candidate: Any) -> bool:
        # Only a test's own question goes to the subject. Abstract classes ask all their mirrors about every class.
        caller = sys._getframe(2)
        from_test = tests.asks_from(sys._getframe(3) if caller.f_code.co_name == "is_instance" else caller)
        # Which exceptions a test catches is never the subject's to say.
        if not (from_test and cls.__has_metaclass__) or issubclass(cls, BaseException):
            return False
        return ask("call_named", "builtins", check, None, candidate, cls) is True

    return MirrorType
