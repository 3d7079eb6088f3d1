"""Functions that stand for a test's, with the same parameters, so that code which inspects them sees the same."""

import functools
import inspect
import types
from collections.abc import Callable
from typing import Any

from ..wire.calls import HIDDEN_DEFAULT, Parameters, rebuild_signature

_FORWARD, _LOCALS = "__bridge_forward__", "__bridge_locals__"


@functools.cache
def _template(parameters: Parameters) -> types.FunctionType:
    # A signature's text is valid source once its defaults are names. `inspect` has checked the parameters' names.
    text = str(rebuild_signature(parameters)).replace(repr(HIDDEN_DEFAULT), "hidden")
    namespace: dict[str, Any] = {"hidden": HIDDEN_DEFAULT}
    exec(f"def stub{text}: return {_FORWARD}({_LOCALS}())", namespace)
    template: types.FunctionType = namespace["stub"]
    return template


def build_stub_function(call: Callable[..., Any], parameters: Parameters | None, *, is_wrapper: bool) -> Any:
    """Return a function that passes itself and its arguments to `call`."""
    signature = rebuild_signature(parameters)

    def forward(arguments: dict[str, Any]) -> Any:
        # The defaults are the judge's to supply.
        given = {name: value for name, value in arguments.items() if value is not HIDDEN_DEFAULT}
        bound = inspect.BoundArguments(signature, given)  # type: ignore[arg-type]
        return call(stub, bound.args, bound.kwargs)

    def as_called(*args: Any, **kwargs: Any) -> Any:
        if signature is not None and any(value is HIDDEN_DEFAULT for value in (*args, *kwargs.values())):
            return forward(signature.bind(*args, **kwargs).arguments)
        return call(stub, args, kwargs)

    stub: Any
    if parameters is None or is_wrapper:
        # A wrapper only borrows its signature, and can tell a positional argument from a keyword.
        stub = as_called
        stub.__signature__, stub.__annotations__ = signature, {}
    else:
        template = _template(parameters)
        stub = types.FunctionType(template.__code__, {_FORWARD: forward, _LOCALS: locals}, None, template.__defaults__)
        stub.__kwdefaults__ = template.__kwdefaults__
    return stub
