"""Putting a build's targets in order."""

from dataclasses import dataclass


class CycleError(ValueError):
    def __init__(self, stuck):
        super().__init__(f"cannot order {', '.join(sorted(stuck))}")
        self.stuck = stuck


@dataclass
class Plan:
    steps: list

    def __len__(self):
        return len(self.steps)

    def run(self, build):
        return {step: build(step) for step in self.steps}


def build_order(needs):
    """Order the targets so that each follows all that it needs. Ties go by name."""
    waiting = {target: set(wanted) for target, wanted in needs.items()}
    order = []
    while waiting:
        ready = [target for target, wanted in waiting.items() if wanted <= set(order)]
        if not ready:
            raise CycleError(set(waiting))
        order.append(min(ready))
        del waiting[order[-1]]
    return Plan(order)
