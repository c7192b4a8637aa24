"""Times 2 MPI ranks of 1 thread against 1 rank of 2 threads and against Spark, and a stage inside Spark's pipe."""

import os
import subprocess
import sys
from argparse import Namespace
from math import inf

from build import ROOT, BenchmarkError, built_program
from comparison import require_agreement, verdict
from engines import command
from inputs import Input
from measure import measure
from workloads import OPERATORS

_FROM_FILES = ["births", "words", "stations"]
_FROM_MEMORY = ["pagerank", "sum-1m", "join-int", "sort-int"]  # Each rank holds the whole input and the whole result.
_PAIRS = 40_000_000
_MOST_SLOWDOWN, _LEAD_OVER_SPARK = 1.3, 10


def _on_ranks(ranks, threads, words, options, transport="vader"):
    settings = {"pml": "ob1", "btl": f"self,{transport}", "btl_tcp_if_include": "lo", "oob_tcp_if_include": "lo"}
    launch = ["mpirun", "-n", ranks, "--oversubscribe", "--bind-to", "none", "--allow-run-as-root", "--timeout", 300]
    launch += [word for name, value in settings.items() for word in ("--mca", name, value)]
    every_repeat = Namespace(repeats=options.repeats, budget=inf)
    # Killing the launcher would leave the ranks behind.
    return measure([*launch, "-x", f"STAGEFUSE_THREADS={threads}", *words], every_repeat, stop=subprocess.Popen.wait)


def _against_one_rank(name, words, options):
    """What two ranks measured, and the start of a line about it."""
    one, two = _on_ranks(1, 2, words, options), _on_ranks(2, 1, words, options)
    require_agreement(name, {"1 rank": one, "2 ranks": two})
    ratio = two.seconds / one.seconds
    return two, (
        f"{name}: {two.seconds:.4f} s on 2 ranks, {one.seconds:.4f} s on 1:"
        f" {ratio:.2f}x ({_MOST_SLOWDOWN}x {verdict(ratio <= _MOST_SLOWDOWN)})"
    )


def _compare(names, options):
    for workload in (each for each in OPERATORS if each.name in names):
        source = Input(workload.input, options.seed, options.scale)
        words = [built_program(f"cluster_{workload.program}"), source.folder()]
        two, line = _against_one_rank(f"ranks {workload.name}", words, options)
        if "spark" in options.engines:
            spark = measure(command("spark", workload.program, source), options, options.spark_limit)
            require_agreement(workload.name, {"2 ranks": two, "spark": spark})
            lead = spark.seconds / two.seconds
            line += f"; Spark {'' if spark.finished else 'over '}{spark.seconds:.3f} s: {lead:.1f}x"
            line += f" ({_LEAD_OVER_SPARK}x {verdict(lead >= _LEAD_OVER_SPARK)})"
        print(line, flush=True)


def _exchange(job, pairs):
    return [built_program("cluster_exchange"), job, pairs]


def exchange(options):
    pairs = round(_PAIRS * options.scale)
    for job in ("sum", "group", "sort"):
        two, line = _against_one_rank(f"ranks exchange {job}", _exchange(job, pairs), options)
        over_tcp = _on_ranks(2, 1, _exchange(job, pairs), options, "tcp")
        print(f"{line}; {two.figures['sent_bytes'] / 1e6:.0f} MB sent; {over_tcp.seconds:.4f} s over TCP", flush=True)
    many = Namespace(repeats=200)
    shared, tcp = (_on_ranks(2, 1, _exchange("sum", 10), many, transport).seconds for transport in ("vader", "tcp"))
    print(f"ranks latency: {shared * 1e6:.0f} us a job of two stages over 10 pairs; {tcp * 1e6:.0f} us over TCP")


def memory(options):
    words = _exchange("group", round(_PAIRS * options.scale))
    peaks = [_on_ranks(ranks, 1, words, Namespace(repeats=1)).figures["peak_bytes"] for ranks in (1, 2, 3, 4)]
    falls = all(fewer > more for fewer, more in zip(peaks, peaks[1:]))
    listed = ", ".join(f"{peak / 1e6:.0f}" for peak in peaks)
    print(f"ranks memory: rank 0 needs {listed} MB to group on 1, 2, 3 and 4 ranks (falling {verdict(falls)})")


def pipe(options):
    if "spark" not in options.engines:
        return
    stage = built_program("pipe_stage", folder="examples")
    text = Input("text", options.seed, options.scale / 10).folder() / "text.txt"
    job = [sys.executable, ROOT / "examples" / "pipe_job.py", stage, text]
    with_java = os.environ | {"JAVA_HOME": os.path.join(sys.prefix, "lib", "jvm")}
    done = subprocess.run(job, capture_output=True, text=True, check=False, env=with_java)
    if done.returncode != 0:
        raise BenchmarkError(f"pipe_job.py failed:\n{done.stdout}{done.stderr[-4000:]}")
    print(f"pipe: {'; '.join(done.stdout.splitlines())}")


CLUSTER = {
    "ranks-files": lambda options: _compare(_FROM_FILES, options),
    "ranks-vectors": lambda options: _compare(_FROM_MEMORY, options),
    "ranks-exchange": exchange,
    "ranks-memory": memory,
    "pipe": pipe,
}
