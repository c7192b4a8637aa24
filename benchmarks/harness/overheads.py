"""Measures stagefuse against itself and a plain loop: what fusion, threads and a job cost."""

import re
import subprocess

from build import BenchmarkError, built_program
from cluster import CLUSTER
from comparison import require_agreement, verdict
from compile_time import compile_time
from engines import command
from formats import FORMATS
from inputs import Input
from measure import measure
from spill import growth, spill
from sweep import sweep


def _instructions_per_run(program):
    """Two runs less one, which cancels out starting, loading and checking."""

    def total(repeats):
        callgrind = ["valgrind", "--tool=callgrind", "--callgrind-out-file=/dev/null", *program, str(repeats)]
        done = subprocess.run(callgrind, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            raise BenchmarkError(f"callgrind failed:\n{done.stderr}")
        return int(re.search(r"Collected : (\d+)", done.stderr)[1])

    return total(2) - total(1)


def fusion(options):
    source = Input("numbers", options.seed, options.scale)
    programs = {engine: command(engine, "chain", source) for engine in ("stagefuse", "loop")}
    require_agreement("fusion", {engine: measure(program, options) for engine, program in programs.items()})
    fused, by_hand = map(_instructions_per_run, programs.values())
    ratio, target = fused / by_hand, 1.05
    print(
        f"fusion: {fused:,} instructions, {by_hand:,} by hand:"
        f" {ratio:.3f}x ({target}x {verdict(ratio <= target)})"
    )


def scaling(options):
    text = Input("text", options.seed, options.scale).folder()
    one, two = (measure([built_program("stagefuse_scaling"), threads, text], options) for threads in (1, 2))
    require_agreement("scaling", {"1 thread": one, "2 threads": two})
    gain, target = one.seconds / two.seconds, 1.8
    print(
        f"scaling: word count in {one.seconds:.4f} s on 1 thread, {two.seconds:.4f} s on 2:"
        f" {gain:.2f}x ({target}x {verdict(gain >= target)})"
    )


def latency(options):
    jobs, target = 5000, 100
    for kind in ("narrow", "wide"):
        microseconds = measure([built_program("stagefuse_latency"), kind, jobs], options).seconds / jobs * 1e6
        print(
            f"latency: {microseconds:.1f} us a {kind} job over 10 integers"
            f" ({target} us {verdict(microseconds < target)})"
        )


def metrics(options):
    """They cannot be turned off, so this bounds them: all that a job does, less its records, against the shortest."""
    jobs, target = 1000, 1
    bare = measure([built_program("stagefuse_latency"), "66-tasks", jobs], options).seconds / jobs
    births = measure(command("stagefuse", "births", Input("names", options.seed, options.scale)), options).seconds
    share = 100 * bare / births
    print(
        f"metrics: at most {bare * 1e6:.0f} us, a whole job of 66 empty tasks, in the {births * 1e3:.1f} ms of births:"
        f" {share:.2f}% ({target}% {verdict(share < target)})"
    )


OVERHEADS = {
    **FORMATS,
    "fusion": fusion,
    "scaling": scaling,
    "latency": latency,
    "metrics": metrics,
    "build": compile_time,
    "spill": spill,
    "growth": growth,
    "sweep": sweep,
    **CLUSTER,
}
