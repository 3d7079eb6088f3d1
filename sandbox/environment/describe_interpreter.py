"""Prints what fixbond needs to know of the interpreter that runs it. Run with -I -S."""

import json
import os
import site
import sys
import sysconfig


def existing(paths: "list[str]") -> "list[str]":
    return sorted({path for path in paths if os.path.isdir(path)})


def main() -> None:
    prefixes = [sys.base_prefix, sys.base_exec_prefix]
    # A virtual environment may hold a copy of the executable and not a link to it.
    executable = os.path.realpath(getattr(sys, "_base_executable", sys.executable))
    # The prefix may be reached through a link, and the executable may use either name.
    libraries = [os.path.join(prefix, name) for prefix in prefixes for name in ("lib", "lib64")]
    libraries += [os.path.realpath(path) for path in libraries]
    description = {
        "version": ".".join(str(part) for part in sys.version_info[:3]),
        "standard": sys.implementation.name == "cpython" and not sysconfig.get_config_var("Py_GIL_DISABLED"),
        "executable": executable,
        "libraries": existing(libraries),
        "sitePackages": existing(site.getsitepackages(prefixes)),
    }
    print(json.dumps(description))


if __name__ == "__main__":
    main()
