"""The virtio port to the host, which only this process holds. The twin of frames.ts."""

import json
import os
import select
import time

from .orders import Orders

READY, STARTED, EVENTS, REPORT = range(4)
HOLDING = b"holding"


class Channel:
    def __init__(self) -> None:
        # The port appears a moment after its driver has loaded.
        while not (ports := [name for name in os.listdir("/dev") if name.startswith("vport")]):
            time.sleep(0.01)
        self.descriptor = os.open(f"/dev/{ports[0]}", os.O_RDWR)
        self._reader = open(self.descriptor, "rb", closefd=False)  # noqa: SIM115

    def send(self, kind: int, payload: bytes = b"") -> None:
        rest = memoryview(bytes([kind]) + len(payload).to_bytes(4, "big") + payload)
        while rest:
            rest = rest[os.write(self.descriptor, rest) :]

    def await_orders(self, greeting: bytes) -> Orders:
        """The snapshot is taken somewhere in this loop, so each host that restores it hears the greeting."""
        self.send(READY, greeting)
        while not select.select([self.descriptor], [], [], 0.02)[0]:
            self.send(READY, greeting)
        orders: Orders = json.loads(self._reader.readline())
        return orders

    def read(self, count: int) -> bytes:
        return self._reader.read(count)
