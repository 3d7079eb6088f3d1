"""Emits each wrong fix as an event."""

import base64

from ...bundle import receive_bundle
from ...runner.events import emit
from .wrong_fixes import wrong_fixes

for description, files in wrong_fixes(receive_bundle()):
    emit("fix", **description, files={path: base64.b64encode(content).decode() for path, content in files.items()})
