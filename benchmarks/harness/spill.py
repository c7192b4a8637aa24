"""Times the wide operators on ten times more data than the memory limit."""

import sys
import tempfile
import time
from argparse import Namespace
from dataclasses import replace

from build import BENCHMARKS, BUILD, BenchmarkError, built_program
from comparison import require_agreement, verdict
from inputs import Input
from measure import measure

_JOBS = ["sum", "group", "sort", "join", "distinct"]
_LIMIT = 64_000_000  # The integer pairs are 640 MB.
_BLOCK = 1 << 20


def _seconds_to_write_and_read(size):
    block = bytearray(_BLOCK)
    start = time.perf_counter()
    with tempfile.TemporaryFile(dir=BUILD, buffering=0) as file:
        for _ in range(size // _BLOCK):
            file.write(block)
        file.seek(0)
        while file.readinto(block):
            pass
    return time.perf_counter() - start


def _stagefuse(job, limit, copies, folder, options):
    """The measurement, and the bytes spilled."""
    measured = measure([built_program("stagefuse_spill"), job, limit, copies, folder], options)
    return replace(measured, answer=measured.answer[:-1]), measured.answer[-1]


def _duckdb(job, limit, folder, options):
    """None if it runs out of memory."""
    try:
        return measure([sys.executable, BENCHMARKS / "peers" / "duckdb_spill.py", limit, job, folder], options)
    except BenchmarkError as error:
        if "Out of Memory" not in str(error):
            raise
        return None


def _limit(options):
    return max(round(_LIMIT * options.scale), 4 << 20)


def _compare(job, keys, options):
    name, folder = f"spill {job}-{keys}", Input(f"4m-{keys}", options.seed, options.scale).folder()
    in_memory, _ = _stagefuse(job, 0, 1, folder, options)
    limited, spilled = _stagefuse(job, _limit(options), 1, folder, options)
    disk = min(_seconds_to_write_and_read(spilled) for _ in range(2))
    allowed = 1.5 * in_memory.seconds + disk
    line = (
        f"{name}: {limited.seconds:.3f} s, against {in_memory.seconds:.3f} s in memory and {disk:.3f} s"
        f" to write and read {spilled / 1e6:.0f} MB ({allowed:.3f} s {verdict(limited.seconds <= allowed)})"
    )
    measurements = {"in memory": in_memory, "spilling": limited}
    if "duckdb" in options.engines:
        if peer := _duckdb(job, _limit(options), folder, options):
            measurements["duckdb"], lead = peer, peer.seconds / limited.seconds
            line += f"; DuckDB {peer.seconds:.3f} s: {lead:.2f}x (2x {verdict(lead >= 2)})"
        else:
            line += "; DuckDB ran out of memory"
    require_agreement(name, measurements)
    print(line, flush=True)


def spill(options):
    for job in _JOBS:
        for keys in ("int", "string"):
            _compare(job, keys, options)


def growth(options):
    """Ten times the rows and ten times the keys, under the same limit."""
    folder, once = Input("4m-int", options.seed, options.scale).folder(), Namespace(repeats=1, budget=0)
    for job in _JOBS:
        usual, _ = _stagefuse(job, _limit(options), 1, folder, options)
        larger, spilled = _stagefuse(job, _limit(options), 10, folder, once)
        if larger.answer[0] != 10 * usual.answer[0]:
            raise BenchmarkError(f"growth {job}: {larger.answer[0]} rows from ten copies, {usual.answer[0]} from one")
        print(
            f"growth {job}: {usual.seconds:.3f} s, and {larger.seconds:.3f} s on 10 times the data:"
            f" {larger.seconds / usual.seconds / 10:.2f} times the cost per record;"
            f" {_seconds_to_write_and_read(spilled):.3f} s to write and read its {spilled / 1e9:.1f} GB",
            flush=True,
        )
