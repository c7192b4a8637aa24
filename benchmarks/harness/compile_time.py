"""Measures what stagefuse costs to compile: against the same program by hand, and as a pipeline grows."""

import os
import resource
import subprocess

from build import BENCHMARKS, BUILD, ROOT, BenchmarkError, run_quietly
from comparison import verdict

SOURCES = BENCHMARKS / "compile_time"
PROGRAMS = BUILD / "release" / "benchmarks" / "compile_time"


def _children_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _seconds_to_build(source, options, *flags):
    """CPU time to compile and link, the best of up to three."""
    compiler = ["env", "CCACHE_DISABLE=1", os.environ.get("CXX", "c++"), "-std=c++20", "-O2", *flags]
    command = [*compiler, "-I", ROOT / "include", source, "-o", PROGRAMS / source.stem, "-ltbb"]
    times = []
    for _ in range(min(options.repeats, 3)):
        before = _children_seconds()
        run_quietly(f"building {source.name}", command)
        times.append(_children_seconds() - before)
    return min(times)


def _counts_from(source):
    done = subprocess.run([PROGRAMS / source.stem, ROOT / "LICENSE"], capture_output=True, check=False)
    if done.returncode != 0:
        raise BenchmarkError(f"{source.stem} failed:\n{done.stderr.decode()}")
    return sorted(done.stdout.splitlines())


def _word_count(options):
    sources = ROOT / "examples" / "manual" / "word_count.cpp", SOURCES / "word_count_by_hand.cpp"
    ours, by_hand = (_seconds_to_build(source, options) for source in sources)
    if _counts_from(sources[0]) != _counts_from(sources[1]):
        raise BenchmarkError("build: the two word counts differ")
    ratio, target = ours / by_hand, 1.5
    print(
        f"build: word count in {ours:.2f} s, {by_hand:.2f} s by hand:"
        f" {ratio:.2f}x ({target}x {verdict(ratio <= target)})"
    )


def _growth(options):
    one, five, ten = (_seconds_to_build(SOURCES / "long_pipeline.cpp", options, f"-DROUNDS={n}") for n in (1, 5, 10))
    early, late = (five - one) / 4, (ten - five) / 5
    ratio, target = late / early, 1.25  # Linear growth gives 1, and quadratic 2.5.
    print(
        f"build: 1, 5 and 10 shuffles, each after 3 narrow operators, in {one:.2f}, {five:.2f} and {ten:.2f} s;"
        f" one more costs {early:.2f} s, then {late:.2f} s: {ratio:.2f}x ({target}x {verdict(ratio <= target)})"
    )


def compile_time(options):
    PROGRAMS.mkdir(parents=True, exist_ok=True)
    _word_count(options)
    _growth(options)
