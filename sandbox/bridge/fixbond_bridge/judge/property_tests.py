"""Has hypothesis try the same examples in each run, and pay no heed to the time that the bridge takes."""

import importlib
import sys
from typing import Any

#: For hypothesis's caches. It would make them in the working folder, which can be the shared one.
STORAGE = "/run/hypothesis"


def adapt_hypothesis(hypothesis: Any) -> None:
    importlib.import_module("hypothesis.configuration").set_hypothesis_home_dir(STORAGE)
    # A candidate is held against what the reference did, so both must meet the same examples.
    hypothesis.settings.register_profile(
        "fixbond",
        derandomize=True,
        database=None,
        deadline=None,
        # Shrinking a failure changes no outcome, and could use up the run's time.
        phases=[phase for phase in hypothesis.Phase if phase.name not in ("shrink", "explain")],
        suppress_health_check=[hypothesis.HealthCheck.too_slow],
    )
    hypothesis.settings.load_profile("fixbond")
    # It would draw constants from the source of whichever modules are loaded, which depends on the patch.
    providers = sys.modules.get("hypothesis.internal.conjecture.providers")
    if hasattr(providers, "is_local_module_file"):
        vars(providers)["is_local_module_file"] = lambda _path: False
