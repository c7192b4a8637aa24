"""The command that runs a program on each engine. All end in `INPUT_FOLDER`, and take `REPEATS` after it."""

import sys
from dataclasses import replace

from build import BENCHMARKS, built_program, built_spark_class_path, java

DATAFRAME_ENGINES = ["duckdb", "polars-memory", "polars-stream"]
ENGINES = ["stagefuse", *DATAFRAME_ENGINES, "spark", "loop"]

# The packages that Spark's own launcher opens, less those of features not used here.
_OPENED_TO_SPARK = ["java.lang", "java.lang.invoke", "java.io", "java.nio", "java.util", "sun.nio.ch"]
_SPARK_WARM_UP_SCALE = 1 / 50


def _spark(program, source):
    warm_up = replace(source, scale=source.scale * _SPARK_WARM_UP_SCALE)
    return java(
        "-XX:+UseParallelGC",
        "-XX:InitialRAMPercentage=60",
        "-XX:MaxRAMPercentage=60",
        "-XX:+UseTransparentHugePages",
        "-Djava.io.tmpdir=.",
        *(f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in _OPENED_TO_SPARK),
        *("-cp", built_spark_class_path(), "Main", program, warm_up.folder()),
    )


def command(engine, program, source, scripts="workloads"):
    """Builds the program and generates its input, if need be. `scripts` ends the names of the peers' files."""
    peers = BENCHMARKS / "peers"
    match engine:
        case "stagefuse" | "loop":
            start = [built_program(f"{engine}_{program}")]
        case "duckdb":
            start = [sys.executable, peers / f"duckdb_{scripts}.py", program]
        case "polars-memory":
            start = [sys.executable, peers / f"polars_{scripts}.py", "in-memory", program]
        case "polars-stream":
            start = [sys.executable, peers / f"polars_{scripts}.py", "streaming", program]
        case "spark":
            start = _spark(program, source)
    return [*start, source.folder()]
