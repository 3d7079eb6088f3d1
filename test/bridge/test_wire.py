"""The codec, with seeded random values and seeded random damage."""

import collections
import datetime
import decimal
import json
import random
import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parents[2] / "sandbox/bridge"))

from fixbond_bridge.wire.codec import MAX_DEPTH, Reader, Writer
from fixbond_bridge.wire.containers import CONTAINER_BY_TAG, CONTAINER_BY_TYPE
from fixbond_bridge.wire.errors import CannotCross, Malformed
from fixbond_bridge.wire.links import MAX_LINKS, Links
from fixbond_bridge.wire.values import VALUE_BY_TAG, VALUE_BY_TYPE


class NoHandles:
    def write_handle(self, value, writer):
        raise CannotCross(type(value).__name__)

    def read_handle(self, node, reader):
        raise Malformed(node[0])


def write(value, links=None):
    return json.loads(json.dumps(Writer(NoHandles(), links or Links(0)).write(value)))


def read(node, links=None):
    return Reader(NoHandles(), links or Links(1)).read(node)


def leaf(rng):
    return rng.choice(
        [
            None,
            rng.random() < 0.5,
            rng.getrandbits(rng.choice([3, 63, 64, 20_000])) * rng.choice([1, -1]),
            rng.uniform(-1e9, 1e9),
            "".join(chr(rng.randrange(0xD800)) for _ in range(3)),
            rng.randbytes(4),
            decimal.Decimal(rng.randrange(999)) / 100,
            datetime.datetime(2000, 1, 1, fold=1) + datetime.timedelta(seconds=rng.randrange(10**9)),
            range(rng.randrange(9)),
        ]
    )


def value(rng, depth=3):
    if depth == 0 or rng.random() < 0.2:
        return leaf(rng)
    size = rng.randrange(4)
    kind = rng.choice([*CONTAINER_BY_TYPE, tuple, frozenset])
    if kind is bytearray:
        return bytearray(rng.randbytes(size))
    if kind in (set, frozenset):
        return kind(leaf(rng) for _ in range(size))
    if not issubclass(kind, dict):
        return kind(value(rng, depth - 1) for _ in range(size))
    made = kind()
    for _ in range(size):
        made[leaf(rng)] = 1 if kind is collections.Counter else value(rng, depth - 1)
    return made


def types_in(found):
    inner = [*found.keys(), *found.values()] if isinstance(found, dict) else found
    is_nested = isinstance(found, dict | list | tuple | set | frozenset | collections.deque)
    return collections.Counter([type(found)]) + sum(map(types_in, inner if is_nested else ()), collections.Counter())


def test_values_arrive_equal_and_of_the_same_types():
    rng = random.Random(1)
    for _ in range(2000):
        sent = value(rng)
        received = read(write(sent))
        assert received == sent
        assert types_in(received) == types_in(sent)


def test_damaged_nodes_give_an_exception_or_a_value_from_the_closed_tables():
    rng = random.Random(2)
    junk = [*VALUE_BY_TAG, *CONTAINER_BY_TAG, "again", "given", "os.system", -1, 2**70, 0.5, None, [], {}, {"a": 1}]

    def damage(node):
        if rng.random() < 0.1:
            return rng.choice(junk)
        return [damage(part) for part in node if rng.random() < 0.97] if isinstance(node, list) else node

    results = collections.Counter()
    for _ in range(5000):
        try:
            received = read(damage(write(value(rng))))
        except Exception:
            results["refused"] += 1
        else:
            results["read"] += 1
            assert set(types_in(received)) <= {*VALUE_BY_TYPE, *CONTAINER_BY_TYPE, bool, type(None)}
    assert min(results["refused"], results["read"]) > 500


def test_subclasses_are_not_copied():
    with pytest.raises(CannotCross, match="Liar"):
        write([type("Liar", (int,), {})(1)])


def test_depth_is_limited_on_both_sides():
    deep, node = (), ["tuple"]
    for _ in range(MAX_DEPTH):
        deep, node = (deep,), ["tuple", node]
    with pytest.raises(CannotCross, match="nested"):
        write(deep)
    with pytest.raises(Malformed, match="nested"):
        read(node)


def test_a_linked_container_keeps_its_identity_while_there_is_room():
    ours, theirs = Links(0), Links(1)
    mine = [1]
    copy = read(write(mine, ours), theirs)
    copy.append(2)
    assert read(write(copy, theirs), ours) is mine
    assert mine == [1, 2]

    for _ in range(MAX_LINKS):
        write([], ours)
    late = [3]
    assert read(write(read(write(late, ours), theirs), theirs), ours) is not late
    assert read(write(copy, theirs), ours) is mine


def test_content_that_is_overtaken_does_not_undo_newer_content():
    ours, theirs = Links(0), Links(1)
    mine = []
    copy = read(write(mine, ours), theirs)
    nodes = []
    for number in range(20):
        mine.append(number)
        nodes.append(write(mine, ours))
    random.Random(3).shuffle(nodes)
    for node in nodes:
        read(node, theirs)
    assert copy == mine


def test_a_glance_misses_no_change_and_no_link_to_drop():
    rng, glances = random.Random(4), 0
    for _ in range(300):
        links = Links(0)
        held = [[1, 2], [], {"a": 1, "b": 2}, {3}, collections.OrderedDict(a=1, b=2), bytearray(2)]
        write(tuple(held), links)
        for _ in range(2):
            links.note_full_look()
        glances += not links.may_have_news()
        rng.choice(
            [
                lambda held: held[1].append(held[0].pop()),
                lambda held: held[0].reverse(),
                lambda held: held[0].__setitem__(0, 1.0),
                lambda held: held[2].update(c=held[2].pop("b")),
                lambda held: held[2].update(a=True),
                lambda held: held[3].symmetric_difference_update({3, 4}),
                lambda held: held[4].move_to_end("a"),
                lambda held: held[5].__setitem__(0, 1),
                lambda held: held.pop(rng.randrange(len(held))),
            ]
        )(held)
        assert links.may_have_news()
        assert links.changed() or links.drop_unused()
    assert glances == 300
