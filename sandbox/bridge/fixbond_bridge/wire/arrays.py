"""Exact numpy arrays, scalars and dtypes, which are copied.

An array is a layout over a block of memory. The block is a linked container, so a change in place reaches the other
side, and views of one block stay views of one block.
"""

import importlib
import itertools
import math
import re
import sys
import weakref
from sys import getrefcount
from typing import Any

from .containers import CONTAINER_BY_TAG, CONTAINER_BY_TYPE, Container
from .errors import Malformed
from .links import MAX_LINKED_ITEMS

TAGS = ("array", "scalar", "dtype", "scalar-type")

# No kind here holds a pointer.
_SIMPLE_DTYPE = re.compile(r"[<>|][biufcmMSUV]\d{1,9}(\[\w{1,20}\])?")
#: A small view of a larger block goes without the rest of it.
_MAX_SHARED_BYTES = 2**20
_BYTES_PER_ITEM = 16
# The block's own reference, and getrefcount's argument.
_UNHELD = 2
_MODULES = sys.modules


def _numpy() -> Any:
    return importlib.import_module("numpy")


class _Block:
    """The memory of one array and its views."""

    def __init__(self) -> None:
        self.root: Any = None
        #: Whether the other side's memory has another layout, so that no new view of it can be shared.
        self.is_repacked = False
        self.views: weakref.WeakValueDictionary[int, Any] = weakref.WeakValueDictionary()
        self._content: list[Any] = [b""]
        self._itself: _Block | None = None

    def __len__(self) -> int:
        """A block that no array uses any more counts as too large, so its link is dropped after its last change."""
        if getrefcount(self.root) <= _UNHELD:
            self._itself = None
            return sys.maxsize
        return self._items()

    def _items(self) -> int:
        return int(self.root.size if self.root.dtype.hasobject else self.root.nbytes // _BYTES_PER_ITEM)

    def attach(self, root: Any) -> None:
        self.root, _BLOCKS[id(root)] = root, self
        # Arrays do not refer to their block, and a link that nothing refers to is dropped.
        self._itself = self if self._items() <= MAX_LINKED_ITEMS else None

    def parts(self) -> list[Any]:
        """Return the bytes, as the same object while they are the same. Or return None, and then the objects."""
        root = self.root
        if root is not None and root.dtype.hasobject:
            self._content = [None, *root.flat]
        elif root is not None and (data := root.tobytes(_order(root))) != self._content[0]:
            self._content = [data]
        return self._content

    def fill(self, parts: list[Any]) -> None:
        numpy, root = _numpy(), self.root
        if parts[0] is None:
            content = numpy.empty(len(parts) - 1, object)
            for at, item in enumerate(parts[1:]):
                content[at] = item
        elif len(parts) == 1 and type(parts[0]) is bytes:
            content = numpy.frombuffer(parts[0], "u1")
        else:
            raise Malformed("an array's memory has the wrong parts")
        if root is None:
            self.attach(content.copy())
        elif root.dtype.hasobject != content.dtype.hasobject or root.nbytes != content.nbytes:
            raise Malformed("an array's memory has changed its size or kind")
        elif root.nbytes:
            was_writable, root.flags.writeable = root.flags.writeable, True
            root[...] = content.view(root.dtype).reshape(root.shape, order=_order(root))
            root.flags.writeable = was_writable
        self._content = parts


_BLOCKS: weakref.WeakValueDictionary[int, _Block] = weakref.WeakValueDictionary()
CONTAINER_BY_TYPE[_Block] = CONTAINER_BY_TAG["block"] = Container("block", _Block, _Block.parts, _Block.fill)


def _order(root: Any) -> str:
    return "F" if root.flags.f_contiguous and not root.dtype.hasobject else "C"


def _is_packed(array: Any) -> bool:
    return bool(array.flags.c_contiguous or array.flags.f_contiguous)


def _address(array: Any) -> int:
    return int(array.__array_interface__["data"][0])


def _without_other_fields(value: Any) -> Any:
    """A view of some of a record's fields has the others in its gaps, and they may hold what the test expects."""
    dtype, numpy = value.dtype, _MODULES["numpy"]
    if dtype.names is None or sum(dtype[name].itemsize for name in dtype.names) >= dtype.itemsize:
        return value
    if type(value) is numpy.ndarray and (type(value.base) is not numpy.ndarray or value.base.dtype.names is None):
        return value
    alone = numpy.zeros(value.shape, dtype)
    for name in dtype.names:
        alone[name] = value[name]
    return alone if type(value) is numpy.ndarray else alone[()]


def _spell(dtype: Any) -> Any:
    """Return None for a dtype that does not cross."""
    if dtype.names is not None:
        fields = tuple((name, _spell(dtype.fields[name][0]), dtype.fields[name][1]) for name in dtype.names)
        return None if dtype.hasobject or any(field[1] is None for field in fields) else (dtype.itemsize, *fields)
    if dtype.subdtype is not None:
        inner = _spell(dtype.base)
        return inner and (None, inner, dtype.shape)
    return dtype.str if dtype.kind == "O" or _SIMPLE_DTYPE.fullmatch(dtype.str) else None


def _dtype(spelling: Any) -> Any:
    numpy = _numpy()
    if type(spelling) is str and (spelling == "|O" or _SIMPLE_DTYPE.fullmatch(spelling)):
        return numpy.dtype(spelling)
    if type(spelling) is not tuple:
        raise Malformed("a dtype is of no known kind")
    size, *fields = spelling
    if size is None:
        dtype = numpy.dtype((_dtype(fields[0]), _whole_numbers(fields[1])))
    else:
        names, formats, offsets = zip(*fields, strict=True) if fields else ((), (), ())
        layout = {"names": [*map(str.__str__, names)], "formats": [*map(_dtype, formats)]}
        dtype = numpy.dtype({**layout, "offsets": _whole_numbers(offsets), "itemsize": int.__index__(size)})
    if dtype.hasobject:
        raise Malformed("a record holds objects")
    return dtype


def _whole_numbers(values: Any) -> tuple[int, ...]:
    if type(values) is not tuple or any(type(value) is not int for value in values):
        raise Malformed("an array's layout is not in whole numbers")
    return values


class Arrays:
    def __init__(self, parity: int) -> None:
        self._serials = itertools.count(parity, 2)
        self._is_judge = parity == 0

    def parts(self, value: Any) -> tuple[Any, ...] | None:
        """Return a tag and then the parts, or None for what is not copied."""
        cls = type(value)
        home = type.__getattribute__(value if cls is type else cls, "__module__")
        if home not in ("numpy", "numpy.dtypes") or "numpy.linalg" not in _MODULES:
            return None
        numpy = _MODULES["numpy"]
        if self._is_judge and cls in (numpy.ndarray, numpy.void):
            value = _without_other_fields(value)
        if cls is numpy.ndarray:
            spelling = _spell(value.dtype)
            return spelling and ("array", spelling, *self._layout(value))
        if issubclass(cls, numpy.dtype):
            spelling = _spell(value)
            return spelling and ("dtype", spelling)
        if cls is type:
            is_concrete = value in numpy.sctypeDict.values()
            return ("scalar-type", numpy.dtype(value).str) if is_concrete else None
        spelling = _spell(value.dtype) if issubclass(cls, numpy.generic) and cls is value.dtype.type else None
        return spelling and ("scalar", spelling, value.tobytes()[: value.dtype.itemsize])

    def make(self, tag: str, spelling: Any, *parts: Any) -> Any:
        dtype = _dtype(spelling)
        if tag == "array":
            return self._view(dtype, *parts)
        if tag != "scalar":
            return dtype if tag == "dtype" else dtype.type
        if dtype.hasobject or type(parts[0]) is not bytes:
            raise Malformed("a scalar has the wrong parts")
        return _numpy().frombuffer(bytearray(parts[0]), dtype, 1)[0] if dtype.itemsize else dtype.type()

    def _shared_root(self, array: Any) -> Any:
        """Return the array whose memory goes with this one."""
        root = array
        while isinstance(root.base, _MODULES["numpy"].ndarray):
            root = root.base
        block = _BLOCKS.get(id(root))
        if block is not None and block.is_repacked:
            return root if any(view is array for view in block.views.values()) else array
        if type(root) is not type(array) or not (array.size and _is_packed(root)):
            return array
        is_whole = _is_packed(array) and array.nbytes == root.nbytes
        if root.dtype.hasobject:
            return root if is_whole and array.flags.c_contiguous and root.flags.c_contiguous else array
        # The rest of a test's table may hold what the test expects.
        may_show_rest = block is not None or not self._is_judge
        return root if is_whole or (may_show_rest and root.nbytes <= _MAX_SHARED_BYTES) else array

    def _layout(self, array: Any) -> tuple[Any, ...]:
        root = self._shared_root(array)
        place: tuple[int, ...] | None = None
        if not _is_packed(root) or (root.dtype.hasobject and not root.flags.c_contiguous):
            place = ()
        elif array.size and not root.dtype.hasobject:
            place = (_address(array) - _address(root), *array.strides)
        block = _BLOCKS.get(id(root))
        if block is None:
            block = _Block()
            block.attach(root)
        serial = next((serial for serial, view in block.views.items() if view is array), None)
        if serial is None:
            serial = next(self._serials)
            block.views[serial] = array
        return block, serial, array.shape, place, array.flags.writeable

    def _view(self, dtype: Any, block: _Block, serial: int, shape: Any, place: Any, writable: Any) -> Any:
        """`place` is an offset and strides. None means all of the block, and () all of a repacked one."""
        root = block.root if type(block) is _Block else None
        if root is None or type(serial) is not int or root.dtype.hasobject != dtype.hasobject:
            raise Malformed("an array does not fit its memory")
        shape = _whole_numbers(shape)
        known = block.views.get(serial)
        if known is not None and (known.shape, known.dtype) == (shape, dtype):
            return known
        if not _is_packed(root):
            raise Malformed("an array does not fit its memory")
        memory = root.reshape(-1, order=_order(root))
        if dtype.hasobject:
            view = memory.reshape(shape)
        elif type(place) is tuple and place:
            offset, *strides = _whole_numbers(place)
            _require_inside(root.nbytes - dtype.itemsize, offset, shape, strides)
            view = _numpy().ndarray(shape, dtype, memory.view("u1"), offset, strides)
        elif min(shape, default=0) >= 0 and math.prod(shape) * dtype.itemsize == root.nbytes:
            view = _numpy().ndarray(shape, dtype, memory.view("u1"))
        else:
            raise Malformed("an array does not fit its memory")
        block.is_repacked |= type(place) is tuple and not place
        if writable is False:
            view.flags.writeable = False
        block.views[serial] = view
        return view


def _require_inside(last: int, offset: int, shape: tuple[int, ...], strides: list[int]) -> None:
    """numpy checks this too, but in integers that can overflow."""
    reaches = [(length - 1) * stride for length, stride in zip(shape, strides, strict=True)]
    low, high = (offset + sum(pick(reach, 0) for reach in reaches) for pick in (min, max))
    if min(shape, default=1) < 1 or low < 0 or high > last:
        raise Malformed("an array reaches outside its memory")
