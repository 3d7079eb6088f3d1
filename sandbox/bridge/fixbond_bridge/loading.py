"""Loading makes many objects and next to no garbage, so the collector is kept away from it."""

import gc


def begin_loading() -> None:
    gc.disable()


def end_loading() -> None:
    """What is loaded by now lives as long as the process, and no later collection need look at it."""
    gc.freeze()
    gc.enable()
