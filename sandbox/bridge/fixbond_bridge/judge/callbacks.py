"""All that the subject can ask of the judge. It acts only on what a test gave it, by the allow-list."""

import contextvars
import copy
import inspect
import io
import os
import pickle
import types
import warnings
from collections.abc import Callable
from typing import Any

from ..places import REPO, is_inside
from ..wire import specials
from ..wire.calls import Signature, apply
from ..wire.containers import container_beneath
from ..wire.draining import Batch, take_batch
from .allowed import is_future, is_mock
from .class_descriptions import describe_class, shows_members
from .grants import Grant, Grants, Shown
from .remote import Remote
from .swallowing import note_failure
from .test_code import TestCode

_ABSENT = object()
_Pickler = pickle.Pickler


class Callbacks:
    def __init__(self, grants: Grants, tests: TestCode, remote: Remote) -> None:
        self._grants, self._allowed, self._tests, self._ledger = grants, grants.allowed, tests, remote.ledger
        self._deep_copies, self._aliases = remote.deep_copies, remote.aliases
        stems = (os.path.basename(path).removesuffix(".py") for path in tests.files)
        self._modules = frozenset(stem for stem in stems if stem.startswith("test_") or stem.endswith("_test"))
        #: What each file has warned of, for the filters that show a warning once.
        self._warned: dict[str, dict[Any, Any]] = {}
        self._on_targets: dict[str, Callable[..., Any]] = {
            "call": self._call,
            "special": self._special,
            "get": self._get,
            "set": self._set,
            "delete": self._delete,
            "content": self._content,
            "copy": self._copy,
            "snapshot": self._snapshot,
            "drain": self._drain,
            "signature": self._signature,
        }

    def perform(self, operation: str, arguments: list[Any]) -> Any:
        if operation == "describe":
            return describe_class(self._grants, self._grants.get(*arguments))
        if operation in ("class_member", "class_names"):
            return self._look_into_class(operation, *arguments)
        if operation == "idle":
            return None
        if operation == "warn":
            return self._warn(*arguments)
        # A copied value has no grant, so no method of a path or a string can be made to run here.
        grant = self._grants.find(arguments[0]) if arguments else None
        if operation not in self._on_targets or grant is None or not grant.usable:
            raise self._refuse(TypeError, "use something that this test did not give it", changes=True)
        try:
            return self._on_targets[operation](grant, *arguments[1:])
        except BaseException as error:
            note_failure(self._ledger, error)
            if type(error) in (TypeError, ValueError) and len(error.args) == 1:
                error.args = (self._aliases.conceal(error.args[0], self._modules),)
            raise

    def _refuse(self, kind: type[Exception], attempt: str, *, changes: bool = False) -> Exception:
        """Refusing a change could hide the very bug that a test looks for, so a pass is then in doubt as well."""
        if self._ledger.is_new(f"refused to {attempt}"):
            self._ledger.flag(f"the judge did not let the candidate {attempt}", declined=True, doubted=changes)
        return kind(f"the code under test may not {attempt}")

    def _call(self, grant: Grant, *flat: Any) -> Any:
        target = grant.value
        if self._allowed.is_sealed(type(target)) or (
            isinstance(target, type) and not (grant.passed or self._allowed.can_construct(target))
        ):
            raise self._refuse(TypeError, "call what it was not given to call")
        return apply(target, *flat)

    def _special(self, grant: Grant, name: str, *flat: Any) -> Any:
        target, cls = grant.value, type(grant.value)
        is_path = name in ("__fspath__", "__str__") and isinstance(target, os.PathLike)
        if type(name) is not str or name not in specials.FORWARDED or isinstance(target, type):
            raise self._refuse(TypeError, "call a special method that does not cross")
        if self._allowed.is_sealed(cls) and not is_path:
            raise self._refuse(TypeError, f"use a {cls.__name__}")
        method: Any = specials.special_of(cls, name)
        if method is None:
            return NotImplemented
        if name in ("__exit__", "__aexit__") and len(flat) == 4:
            # `contextlib` takes nothing but a true traceback.
            flat = (*flat[:3], None)
        getter: Any = specials.special_of(type(method), "__get__")
        result = apply(method if getter is None else getter(method, target, cls), *flat)
        is_repr = name == "__repr__" or (name in ("__str__", "__format__") and type(method) is not types.FunctionType)
        return self._aliases.conceal(result, self._modules) if is_repr else result

    def _get(self, grant: Grant, name: str) -> Any:
        if type(name) is str and (checked := self._checked_method(grant.value, name)):
            return checked
        if type(name) is str and name == "__func__" and type(grant.value) is types.MethodType:
            function = grant.value.__func__
            if type(function) is types.FunctionType and self._tests.owns_module(function.__module__):
                return Shown(function)
        if type(name) is str and self._allowed.can_read(grant.value, name):
            return getattr(grant.value, name)
        # Probing for what is not there, as hasattr does, is no attempt at anything.
        if type(name) is str and inspect.getattr_static(grant.value, name, _ABSENT) is _ABSENT:
            raise AttributeError(f"{type(grant.value).__name__!r} object has no attribute {name!r}")
        raise self._refuse(AttributeError, f"read {_label(name)} of a {type(grant.value).__name__}")

    def _look_into_class(self, operation: str, cls: Any, name: Any = "") -> tuple[Any, ...]:
        """Give what `getattr` could, but as the class holds it. A list of the names would spare the subject a guess."""
        grant = self._grants.find(cls)
        if grant is None or type(name) is not str or not self._is_in_reach(cls):
            self._refuse(TypeError, "look into a class that this test did not give it")
            return ()
        members = specials.members_of(cls)
        if operation == "class_member":
            return (members[name],) if name in members and self._allowed.can_read(cls, name) else ()
        if grant.passed or not self._ledger.is_new(f"list {cls.__name__}"):
            return tuple(name for name in members if type(name) is str and self._allowed.can_read(cls, name))
        self._refuse(TypeError, f"list the members of {cls.__name__}")
        return ()

    def _is_in_reach(self, cls: Any) -> bool:
        """A base comes with its subclass, unless that is a test case, whose private names stay closed."""
        grant = self._grants.find(cls)
        if grant is None or not shows_members(self._grants, cls):
            return False
        return grant.usable or any(map(self._is_in_reach, type.__subclasses__(cls)))

    def _checked_method(self, target: Any, name: str) -> Callable[..., Any] | None:
        """asyncio needs two methods that call whatever they are given. They call only what the subject could."""

        def run(function: Any, /, *args: Any) -> Any:
            return target.run(self._call_for_subject, function, *args)

        def add_done_callback(function: Any, /, *, context: Any = None) -> None:
            if not (self._grants.is_proxy(function) and (context is None or self._grants.is_proxy(context))):
                raise self._refuse(TypeError, "have a future call anything but its own code", changes=True)
            target.add_done_callback(function, context=context)

        if name == "run" and type(target) is contextvars.Context:
            return run
        return add_done_callback if name == "add_done_callback" and is_future(type(target)) else None

    def _call_for_subject(self, function: Any, *args: Any) -> Any:
        return function(*args) if self._grants.is_proxy(function) else self.perform("call", [function, None, *args])

    def _set(self, grant: Grant, name: str, value: Any) -> None:
        self._require_writable(grant, name)
        has_record = self._grants.is_proxy(value) or is_mock(type(value))
        if has_record and is_mock(type(grant.value)) and self._ledger.is_new(f"replace {_label(name)} of a mock"):
            # The test would read its `called` from the replacement.
            self._ledger.flag(f"the candidate replaces {_label(name)} of a mock", doubted=True)
        setattr(grant.value, name, value)

    def _delete(self, grant: Grant, name: str) -> None:
        self._require_writable(grant, name)
        delattr(grant.value, name)

    def _require_writable(self, grant: Grant, name: str) -> None:
        if type(name) is not str or not self._allowed.can_write(grant.value, name):
            raise self._refuse(AttributeError, f"change {_label(name)} of a {type(grant.value).__name__}", changes=True)

    def _content(self, grant: Grant) -> Any:
        container = container_beneath(type(grant.value))
        if container is None:
            raise self._refuse(TypeError, "read the content of what is no container")
        return container.kind() if self._allowed.is_sealed(type(grant.value)) else container.copy(grant.value)

    def _copy(self, grant: Grant, copying: Any) -> Any:
        """`copying` is the subject's object for the `deepcopy` that this is part of, or None for a shallow copy."""
        if self._allowed.is_sealed(type(grant.value)):
            return grant.value
        return copy.copy(grant.value) if copying is None else self._deep_copies.of_own(grant.value, copying)

    def _snapshot(self, grant: Grant) -> Any:
        """Return a copy in place of a pickle, or raise what pickling would."""
        if self._allowed.is_sealed(type(grant.value)):
            raise self._refuse(TypeError, f"pickle a {type(grant.value).__name__}")
        # pickle would import the module that a mirror class names.
        skip_proxies = {"persistent_id": lambda _, part: 0 if self._grants.is_proxy(part) else None}
        pickler = type("Pickler", (_Pickler,), skip_proxies)(io.BytesIO())
        try:
            pickler.dump(grant.value)
        except (pickle.PicklingError, AttributeError, TypeError) as error:
            # The message would name the test.
            kind = next(kind for kind in (AttributeError, TypeError, pickle.PicklingError) if isinstance(error, kind))
            raise kind(f"cannot pickle {type(grant.value).__name__!r} object") from None
        return copy.deepcopy(grant.value)

    def _drain(self, grant: Grant) -> Batch:
        if self._allowed.is_sealed(type(grant.value)):
            raise self._refuse(TypeError, f"use a {type(grant.value).__name__}")
        batch = take_batch(grant.value)
        note_failure(self._ledger, batch[1])
        return batch

    def _signature(self, grant: Grant) -> Signature:
        try:
            return self._grants.definitions.signature(grant.value)
        except (TypeError, ValueError) as error:
            # The message would show the object, or its defaults.
            raise (TypeError if isinstance(error, TypeError) else ValueError)("it has no signature") from None

    def _warn(self, message: Any, filename: Any, line: Any) -> None:
        if not (issubclass(type(message), Warning) and type(filename) is str and type(line) is int):
            raise self._refuse(TypeError, "issue something that is no warning")
        filename, frame = os.path.normpath(filename), self._tests.calling()
        root = next((root for root in self._tests.import_roots if is_inside(filename, root)), None)
        if is_inside(filename, "/bridge") and frame is not None:
            # It was meant for the caller, which is the test.
            filename, line, module = frame.f_code.co_filename, frame.f_lineno, frame.f_globals.get("__name__", "")
            seen = frame.f_globals.setdefault("__warningregistry__", {})
        else:
            seen = self._warned.setdefault(filename, {})
            inner = filename[len(root) + 1 :] if root else filename.rpartition("site-packages/")[2]
            module = inner.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
            # pytest reads the named line to show it.
            if not (filename.endswith(".py") and (is_inside(filename, REPO) or is_inside(filename, "/env"))):
                filename = "<subject>"
        warnings.warn_explicit(message, type(message), filename, line, module or "<subject>", seen)


def _label(name: Any) -> str:
    return f".{name[:80]}" if type(name) is str else "an attribute"
