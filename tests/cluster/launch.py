"""usage: launch.py [--namespaces] RANKS PROGRAM [ARGUMENT...]

Runs a program under Open MPI on this machine, on more ranks than it has cores if need be.
"""

import functools
import os
import subprocess
import sys
from pathlib import Path

SKIPPED = 4
_PRIVATE_NETWORK = ["unshare", "--net"] + ([] if os.geteuid() == 0 else ["--map-root-user"])
_SHARED_MEMORY = {"btl": "self,vader", "btl_vader_single_copy_mechanism": "none", "oob_tcp_if_include": "lo"}


@functools.cache
def _can_make_namespaces():
    try:
        probe = [*_PRIVATE_NETWORK, "ip", "link", "add", "near", "type", "veth", "peer", "name", "far"]
        return subprocess.run(probe, capture_output=True, check=False).returncode == 0
    except FileNotFoundError:
        return False


def _mpirun(ranks, settings, timeout):
    words = [os.environ.get("MPIEXEC", "mpirun"), "-n", str(ranks), "--oversubscribe", "--bind-to", "none"]
    words += ["--timeout", str(timeout), "--allow-run-as-root"]  # In a user namespace, everyone is root.
    for name, value in {"pml": "ob1", "mpi_yield_when_idle": "1", **settings}.items():
        words += ["--mca", name, value]
    return words


def over_shared_memory(ranks, timeout=600):
    """The launcher listens on every address, so it gets a network of its own where that is allowed."""
    confined = [*_PRIVATE_NETWORK, "sh", "-c", 'ip link set lo up && exec "$@"', "-"] if _can_make_namespaces() else []
    return confined + _mpirun(ranks, _SHARED_MEMORY, timeout)


def between_namespaces(ranks, timeout=600):
    """Each of two namespaces is a host, with an address of its own and no way to the other but TCP."""
    script, network = str(Path(__file__).with_name("two_hosts")), "10.99.0.0/24"
    settings = {"btl": "self,tcp", "btl_tcp_if_include": network, "oob_tcp_if_include": network}
    settings["plm_rsh_agent"] = f"{script} enter"
    hosts = ["--host", "10.99.0.1,10.99.0.2", "--map-by", "node"]
    return [*_PRIVATE_NETWORK, script, "make", *_mpirun(ranks, settings, timeout), *hosts]


def main(arguments):
    if arguments[0] != "--namespaces":
        command = over_shared_memory(arguments[0]) + arguments[1:]
    elif _can_make_namespaces():
        command = between_namespaces(arguments[1]) + arguments[2:]
    else:
        print("skipped: network namespaces cannot be made here")
        return SKIPPED
    return subprocess.run(command, check=False).returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
