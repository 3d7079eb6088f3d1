"""A snapshot is taken while this waits for orders. What comes before happens once, and what follows in each run."""

import json
import signal

from .cgroup import Cgroup, delegate_controllers
from .channel import HOLDING, REPORT, STARTED, Channel
from .machine import attach_environment, detach_environment, harden, idle_milliseconds, renew, warm_up
from .pace import pace
from .supervision import Supervision, preload_supervisor


def main() -> None:
    channel = Channel()
    harden()
    delegate_controllers()
    preload_supervisor()
    warm_up()
    environment = detach_environment()

    orders = channel.await_orders(str(pace()).encode())
    renew(bytes.fromhex(orders["seed"]), orders["time"])
    attach_environment(environment)
    cgroups = [Cgroup(program["memoryBytes"], orders["processes"]) for program in orders["programs"]]
    supervision = None
    if orders["hold"]:
        supervision = Supervision(orders, cgroups)
        supervision.hold()
        orders = channel.await_orders(HOLDING)
        renew(bytes.fromhex(orders["seed"]), orders["time"])
        for program, cgroup in zip(orders["programs"], cgroups, strict=True):
            cgroup.limit_memory(program["memoryBytes"])
        supervision.nudge()

    inputs = [channel.read(program["inputBytes"]) for program in orders["programs"]]
    channel.send(STARTED)
    idle_before = idle_milliseconds()
    report = (supervision or Supervision(orders, cgroups)).relay(channel, inputs)
    memory = [cgroup.memory_record() for cgroup in cgroups]
    account = {"report": report, "memory": memory, "idleMilliseconds": max(0, idle_milliseconds() - idle_before)}
    channel.send(REPORT, json.dumps(account).encode())
    # The host ends the guest. Were this process to end, the kernel would panic, perhaps before the report is out.
    while True:
        signal.pause()


main()
