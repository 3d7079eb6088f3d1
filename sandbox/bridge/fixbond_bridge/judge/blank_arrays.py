"""numpy's empty arrays hold whatever the judge last freed, such as an expected answer. A test may pass one on."""

import functools
from typing import Any


def blank_empty_arrays(numpy: Any) -> None:
    for name in ("empty", "empty_like"):
        vars(numpy)[name] = _blanking(getattr(numpy, name), numpy.ndarray)


def _blanking(make: Any, array_class: Any) -> Any:
    @functools.wraps(make)
    def blank(*args: Any, **kwargs: Any) -> Any:
        array = make(*args, **kwargs)
        if type(array) is array_class and array.nbytes and not array.dtype.hasobject:
            array.ravel("K").view("u1").fill(0)
        return array

    return blank
