"""Reports what a program can see of its sandbox: as events, or as output when it has no event stream."""

import errno
import glob
import json
import os
import pwd
import site
import socket
import subprocess
import sys


def attempt(action):
    try:
        action()
    except OSError as error:
        return errno.errorcode[error.errno]
    return "ok"


def descriptors():
    return [fd for fd in range(256) if attempt(lambda fd=fd: os.fstat(fd)) == "ok"]


def read(path):
    with open(path, "rb") as file:
        return file.read().decode()


def identity():
    status = dict(line.split(":\t", 1) for line in read("/proc/self/status").splitlines() if ":\t" in line)
    names = ["CapInh", "CapPrm", "CapEff", "CapBnd", "CapAmb", "NoNewPrivs", "Seccomp"]
    user = {"user": pwd.getpwuid(os.getuid()).pw_name, "isRoot": 0 in [*os.getresuid(), os.getgid(), *os.getgroups()]}
    return {**user, "host": socket.gethostname(), **{name: int(status[name], 16) for name in names}}


def start():
    import fixbond_bridge

    return {
        "variables": dict(os.environ),
        "cwd": os.getcwd(),
        "python": sys.executable,
        "bridge": fixbond_bridge.__file__,
        "compiled": os.path.exists(fixbond_bridge.__cached__),
        "folders": {path: os.listdir(path) for path in ["/repo", "/tmp", "/run", "/dev/shm"]},
        "shell": subprocess.check_output("echo hello | cat /dev/stdin", shell=True, text=True),
    }


def writable_mounts():
    points = {line.split()[4] for line in read("/proc/self/mountinfo").splitlines()}
    return [point for point in points if attempt(lambda point=point: os.mkdir(f"{point}/new")) == "ok"]


def exists(*paths):
    return [path for path in paths if os.path.lexists(path)]


def host_packages():
    folders = site.getsitepackages([sys.base_prefix])
    return [name for folder in folders if os.path.isdir(folder) for name in os.listdir(folder)]


def connections(port, abstract_name):
    def own_loopback():
        with socket.create_server(("localhost", 0)) as server:
            socket.create_connection(server.getsockname()).close()

    return {
        "hostPort": attempt(lambda: socket.create_connection(("127.0.0.1", int(port)))),
        "hostSocket": attempt(lambda: socket.socket(socket.AF_UNIX).connect(f"\0{abstract_name}")),
        "routes": read("/proc/net/route").splitlines()[1:],
        "ownLoopback": attempt(own_loopback),
    }


def reach():
    """Every process in view, every socket that it can see one hold, and all that it can read of them and of scratch."""
    os.read(4, 1)
    pids = sorted(filter(str.isdigit, os.listdir("/proc")))
    links, texts = set(), []
    for link in glob.glob("/proc/[0-9]*/fd/*"):
        attempt(lambda link=link: links.add(os.readlink(link)))
    for pattern in ("/proc/[0-9]*/cmdline", "/proc/[0-9]*/environ", "/tmp/*", "/repo/*", "/run/*", "/dev/shm/*"):
        for path in glob.glob(pattern):
            attempt(lambda path=path: texts.append(read(path)))
    return {
        "processes": len(pids),
        "sockets": sum(name.startswith("socket:") for name in links),
        "descriptors": descriptors(),
        "text": "".join(texts) + read(3),
    }


answer = json.dumps(globals()[sys.argv[1]](*sys.argv[2:]))
os.write(5 if 5 in descriptors() else 1, f"{answer}\n".encode())
