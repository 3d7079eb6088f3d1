from planner import build_order


class TestUnlistedTargets:
    def test_they_need_nothing(self):
        assert build_order({"site": ["pages", "css"], "pages": ["text"]}).steps == ["css", "text", "pages", "site"]

    def test_they_are_built_once(self):
        built = []
        plan = build_order({"a": ["z"], "b": ["z"]})
        plan.run(built.append)
        assert len(plan) == 3
        assert built == ["z", "a", "b"]

    def test_the_argument_is_left_alone(self):
        needs = {"tool": ["core"]}
        build_order(needs)
        assert needs == {"tool": ["core"]}
