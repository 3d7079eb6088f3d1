import pytest

from planner import CycleError, Plan, build_order


class TestBuildOrder:
    def test_needs_come_first(self):
        assert build_order({"app": ["lib"], "lib": [], "docs": []}) == Plan(["docs", "lib", "app"])

    def test_nothing(self):
        assert not build_order({})

    def test_cycle(self):
        with pytest.raises(CycleError) as caught:
            build_order({"a": ["b"], "b": ["a"], "c": []})
        assert caught.value.stuck == {"a", "b"}
