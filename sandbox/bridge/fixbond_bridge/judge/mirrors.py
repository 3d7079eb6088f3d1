"""One mirror class for each class in a remote MRO, with only the special methods that the original has."""

import abc
import datetime
import threading
from typing import Any, NamedTuple

from ..wire import specials
from ..wire.containers import CONTAINER_BY_TYPE
from ..wire.draining import ITERATOR_MODULES
from ..wire.errors import Malformed
from ..wire.standard_classes import ABSTRACT, disguise_for
from ..wire.values import VALUE_BY_TYPE
from .class_decorators import ClassDecorators
from .members import Members, Original
from .metaclass import class_special, mirror_metaclass
from .predicates import ARRAY_HOOKS
from .remote import Remote
from .sent_classes import SentClasses
from .test_code import TestCode
from .twins import Twins

_MAX_INHERITANCE_DEPTH = 100
_CLASS_SPECIALS = frozenset({"__iter__", "__reversed__", "__len__", "__bool__", "__getitem__", "__repr__"})


class Description(NamedTuple):
    module: str
    qualname: str
    name: str
    doc: str | None
    bases: tuple[int, ...]
    members: tuple[str, ...]
    #: Special methods that the class sets to None, as `__hash__` often is.
    absent: tuple[str, ...]
    class_specials: tuple[str, ...]
    methods: tuple[str, ...]
    has_metaclass: bool


def _checked(parts: Any) -> Description:
    if type(parts) is not tuple or [*map(type, parts[:3]), *map(type, parts[4:])] != [str] * 3 + [tuple] * 5 + [bool]:
        raise Malformed("a class is badly described")
    description = Description(*parts)
    names = (description.doc or "", *description.members, *description.absent, *description.class_specials)
    if {*map(type, (*names, *description.methods))} != {str}:
        raise Malformed("a class's members are badly named")
    return description


class Mirrors:
    def __init__(self, remote: Remote, tests: TestCode) -> None:
        self._remote = remote
        self.sent = SentClasses(remote, tests)
        self.decorators = ClassDecorators(remote, tests, self)
        self._members = Members(remote, self.decorators)
        self._twins = Twins(tests, remote.holds)
        self._metaclass = mirror_metaclass(remote, tests, self)
        self._mirrors: dict[int, type] = {}
        self._values: dict[int, type] = {}
        self._lock = threading.Lock()

    def value(self, number: int) -> type:
        """Return what a class is as a value: the judge's own class, if it is a standard one, or else its mirror."""
        self.mirror(number)
        return self._values[number]

    def mirror(self, number: int, depth: int = 0, mixins: tuple[type, ...] = ()) -> type:
        if number not in self._mirrors:
            if depth > _MAX_INHERITANCE_DEPTH:
                raise Malformed("a class inherits without end")
            description = _checked(self._remote.ask("describe", number))
            bases = [self.mirror(base, depth + 1) for base in description.bases]
            self.adopt(number, *self._build(description, [*mixins, *bases]))
        return self._mirrors[number]

    def move(self, cls: type) -> type:
        """Build a test's class again in the subject, and return its mirror."""
        namespace = {**vars(cls), "__qualname__": cls.__qualname__}
        number = self.sent.send(cls.__name__, cls.__bases__, namespace, {})
        mixins = (base for base in cls.__bases__ if self.sent.is_mixin(base) and type(base) is type)
        mirror = self.mirror(number, mixins=tuple(mixins))
        if self._values[number] is not mirror:
            raise self._remote.ledger.cannot_cross("the subject gave a standard class for a test's")
        for label in ("__module__", "__qualname__"):
            type.__setattr__(mirror, label, namespace[label])
        return mirror

    def refresh(self, mirror: type) -> None:
        """Give the mirror of a test's class the members that a decorator has left it with."""
        number = self._remote.numbers[id(mirror)]
        if self._values[number] is not mirror:
            return
        description = _checked(self._remote.ask("describe", number))
        for name, member in self._namespace(Original(None, False, None, mirror), description).items():
            type.__setattr__(mirror, name, member)

    def adopt(self, number: int, mirror: type, twin: type | None = None) -> None:
        with self._lock:
            if number not in self._mirrors:
                self._remote.numbers[id(mirror)] = number
                self._values[number] = mirror if twin is None else twin
                self._mirrors[number] = mirror

    def _build(self, description: Description, bases: list[type]) -> tuple[type, type | None]:
        name = (description.module, description.qualname)
        twin = self._twins.find(name, is_exception=any(issubclass(base, BaseException) for base in bases))
        if not bases and twin is not object:
            raise Malformed("a class has no base")
        inherits = twin is not None and (
            issubclass(twin, BaseException)
            or twin is datetime.tzinfo
            or twin in CONTAINER_BY_TYPE
            or (twin in VALUE_BY_TYPE and VALUE_BY_TYPE[twin].subclassable)
        )
        original = Original(twin, inherits, disguise_for(name))
        original.is_standard_iterator = description.module in ITERATOR_MODULES and "__next__" in description.members
        namespace = {
            **self._namespace(original, description),
            "__module__": description.module,
            "__qualname__": description.qualname,
            "__doc__": description.doc,
            "__array_hooks__": () if name == ("numpy", "ndarray") else ARRAY_HOOKS.intersection(description.members),
            "__has_metaclass__": description.has_metaclass,
        }
        metaclass = self.metaclass_for(bases, description.class_specials)
        parents = (*bases, twin) if inherits and twin is not None else tuple(bases)
        mirror = original.mirror = type.__new__(metaclass, description.name, parents, namespace)
        if name in ABSTRACT:
            abc.ABCMeta.register(ABSTRACT[name], mirror)  # type: ignore[arg-type]
        return mirror, twin

    def _namespace(self, original: Original, description: Description) -> dict[str, Any]:
        absent = dict.fromkeys(specials.FORWARDED.intersection(description.absent))
        return {**self._members.of(original, description.members, frozenset(description.methods)), **absent}

    def metaclass_for(self, bases: list[type], class_specials: tuple[str, ...] = ()) -> type[type]:
        inherited = list(dict.fromkeys(type(base) for base in bases if isinstance(base, self._metaclass)))
        parents = [
            meta for meta in inherited if not any(other is not meta and issubclass(other, meta) for other in inherited)
        ]
        parents = parents or [self._metaclass]
        added = {
            name: class_special(self._remote, name)
            for name in _CLASS_SPECIALS.intersection(class_specials)
            if not any(specials.special_of(parent, name) is not vars(type).get(name) for parent in parents)
        }
        return type("MirrorType", tuple(parents), added) if added or len(parents) > 1 else parents[0]
