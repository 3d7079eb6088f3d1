"""Takes a fork of a zygote into a sandbox that bubblewrap has made."""

import _socket
import fcntl
import json
import os
import signal

from ..spawn import join_cgroups, keep_only
from .kernel import call, give_up_privileges
from .messages import receive

LINK = 9
NS_GET_USERNS = 0xB701


def enter(link: _socket.socket) -> list[str]:
    """Returns the program's arguments, in a child that is inside. This process stays outside, to say how that ends."""
    try:
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        message, held = receive(link)
        order = json.loads(message)
        given, names = len(order["numbers"]), order["namespaces"]
        descriptors = dict(zip(order["numbers"], held[:given], strict=True))
        os.dup2(descriptors[2], 2)
        join_cgroups(held[given : -len(names)])
        join_namespaces(dict(zip(names, held[-len(names) :], strict=True)))
        # Only a child is in the PID namespace.
        child = os.fork()
        if child == 0:
            os.setsid()
            os.chdir("/repo")
            keep_only(descriptors | {LINK: link.detach()})
            give_up_privileges(bytes.fromhex(order["seccomp"]))
            os.write(LINK, b"inside")
            if os.read(LINK, 1):
                os.close(LINK)
                return list(order["arguments"])
        else:
            report_end(child, link)
    except Exception as error:
        os.write(2, f"cannot enter the sandbox: {error}\n".encode())
    os._exit(1)


def join_namespaces(namespaces: dict[str, int]) -> None:
    # Where the kernel has no cgroup namespace to give, the sandbox is in ours.
    if os.path.samestat(os.fstat(namespaces["cgroup"]), os.stat("/proc/self/ns/cgroup")):
        del namespaces["cgroup"]
    user = namespaces.pop("user")
    # bubblewrap may have put the sandbox in a second user namespace, which has no say over the others.
    owner = fcntl.ioctl(namespaces["mnt"], NS_GET_USERNS)
    for namespace in (owner, *namespaces.values(), *(() if os.path.sameopenfile(owner, user) else (user,))):
        call("setns", namespace, 0)


def report_end(child: int, link: _socket.socket) -> None:
    # A copy kept here would hide the program's death from its peer.
    os.closerange(0, link.fileno())
    os.closerange(link.fileno() + 1, os.sysconf("SC_OPEN_MAX"))
    _, status, usage = os.wait4(child, 0)
    code = os.waitstatus_to_exitcode(status)
    link.send(b"[%d, %d]" % (code if code >= 0 else 128 - code, usage.ru_maxrss * 1024))
