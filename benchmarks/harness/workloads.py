"""What is timed, on which input, and how far ahead stagefuse aims to be."""

from dataclasses import dataclass, replace

from engines import DATAFRAME_ENGINES, ENGINES


@dataclass(frozen=True)
class Workload:
    name: str
    program: str
    input: str
    lead_over_dataframes: float | None = None  # None: DuckDB and Polars have no such program.
    lead_over_spark: float | None = None  # None: measured, with no target.
    engines: tuple = tuple(ENGINES)
    scripts: str = "workloads"  # The peers' programs are in peers/duckdb_SCRIPTS.py and peers/polars_SCRIPTS.py.
    variant: str = ""  # Ends the name of stagefuse's program, but not the peers'.


@dataclass(frozen=True)
class Suite:
    """Workloads with a target for the geometric mean of their leads over DuckDB and Polars, and one for each."""

    name: str
    workloads: list
    mean_lead: float
    least_lead: float


def _by_kind_of_key(program, keys, **other_inputs):
    return [
        Workload(f"{program}-{kind}", program, other_inputs.get(kind, f"{keys}-{kind}"), 2)
        for kind in ("int", "string", "zipf")
    ]


def _questions(prefix, numbers, source):
    names = (f"{prefix}{number}" for number in numbers)
    engines = ("stagefuse", *DATAFRAME_ENGINES)
    return [Workload(name, name.replace("-", "_"), source, 1, engines=engines, scripts="questions") for name in names]


def _with_strings(question):
    """The same, with `std::string` in place of dictionary codes, if it has any."""
    has_codes = question.name not in ("h2o-g4", "h2o-g5", "h2o-g6", "h2o-g8") and question.input != "tpch"
    return replace(question, name=f"{question.name}-strings", variant="_strings") if has_codes else question


OPERATORS = [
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

QUESTIONS = [
    *_questions("h2o-g", range(1, 11), "h2o-groups"),
    *_questions("h2o-j", range(1, 6), "h2o-joins"),
    *_questions("tpch-q", (1, 3, 5, 6, 18), "tpch"),
]
_QUESTIONS_WITH_STRINGS = [_with_strings(question) for question in QUESTIONS]
_VARIANTS = [each for each in _QUESTIONS_WITH_STRINGS if each.variant]

WORKLOADS = [*OPERATORS, *QUESTIONS, *_VARIANTS]

# formats.py runs these. They are listed for their kept results to be reported.
_FILES = [
    Workload(name, program="", input="", lead_over_dataframes=2)
    for name in ("csv-narrow", "csv-wide", "csv-quoted", "csv-tiny", "csv-write", "json")
]

SECTIONS = {
    "db-benchmark and TPC-H": QUESTIONS,
    "With strings for categories": _VARIANTS,
    "Operators and text": OPERATORS,
    "File formats": _FILES,
}

SUITES = [
    Suite("Operators, text and files", [each for each in OPERATORS + _FILES if each.lead_over_dataframes], 3, 2),
    Suite("db-benchmark and TPC-H", QUESTIONS, 2, 1),
    Suite("The same, with strings for categories", _QUESTIONS_WITH_STRINGS, 2, 1),
]
