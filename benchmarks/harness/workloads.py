"""What is timed, on which input, and how far ahead stagefuse aims to be."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Workload:
    name: str
    program: str
    input: str
    lead_over_dataframes: float | None = None  # None: DuckDB and Polars have no such program.
    lead_over_spark: float | None = None  # None: measured, with no target.


def _by_kind_of_key(program, keys, **other_inputs):
    return [
        Workload(f"{program}-{kind}", program, other_inputs.get(kind, f"{keys}-{kind}"), 2)
        for kind in ("int", "string", "zipf")
    ]


WORKLOADS = [
    Workload("births", "births", "names", 2, 10),
    Workload("words", "words", "text", 2, 10),
    Workload("stations", "stations", "measurements", 2, 10),
    *(Workload(f"sum-{keys}", "sum", f"{keys}-int", 2, 10) for keys in ("100", "1m", "20m")),
    *_by_kind_of_key("group", "1m"),
    *_by_kind_of_key("sort", "4m", int="4g-int"),
    *_by_kind_of_key("join", "4m"),
    *_by_kind_of_key("distinct", "4m"),
    Workload("pagerank", "pagerank", "graph", lead_over_spark=10),
    Workload("kmeans", "kmeans", "points", lead_over_spark=10),
]
