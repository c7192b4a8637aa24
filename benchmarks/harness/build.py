"""Builds the benchmark programs, each only when it is needed."""

import functools
import importlib.util
import subprocess
import sys
from pathlib import Path

BENCHMARKS = Path(__file__).resolve().parent.parent
ROOT = BENCHMARKS.parent
BUILD = ROOT / "build"


class BenchmarkError(Exception):
    """A program could not be built, or did not run to its end."""


def say(message):
    print(f"bench: {message}", file=sys.stderr, flush=True)


def run_quietly(what, command):
    """Shows the command's output only if it fails."""
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    if done.returncode != 0:
        raise BenchmarkError(f"{what} failed:\n{done.stdout}")


@functools.cache
def built_program(target, folder="benchmarks"):
    run_quietly(f"building {target}", ["cmake", "--build", BUILD / "release", "--target", target])
    return BUILD / "release" / folder / target


@functools.cache
def built_with_clang(target):
    folder = BUILD / "release-clang"
    configure = ["cmake", "-S", ROOT, "--preset", "release", "-B", folder, "-DCMAKE_CXX_COMPILER=clang++-19"]
    run_quietly("configuring for Clang", configure)
    run_quietly(f"building {target} with Clang", ["cmake", "--build", folder, "--target", target])
    return folder / "benchmarks" / target


def java(*arguments):
    return [Path(sys.prefix) / "bin" / "java", *arguments]


@functools.cache
def built_spark_class_path():
    """Compiles the Spark workloads with the Scala compiler that is among Spark's own jars."""
    spark_jars = Path(importlib.util.find_spec("pyspark").origin).parent / "jars" / "*"
    sources = sorted((BENCHMARKS / "peers" / "spark").glob("*.scala"))
    jar = BUILD / "release" / "benchmarks" / "spark-workloads.jar"
    if not jar.exists() or jar.stat().st_mtime < max(source.stat().st_mtime for source in sources):
        scalac = java("-cp", spark_jars, "scala.tools.nsc.Main", "-usejavacp")
        run_quietly("compiling the Spark workloads", [*scalac, "-d", jar, *sources])
    return f"{jar}:{spark_jars}"
