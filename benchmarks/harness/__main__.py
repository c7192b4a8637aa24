"""Times stagefuse beside DuckDB, Polars, Spark and a plain loop, and checks that their answers agree.

Exits non-zero if a program fails or answers differ. A missed target is only printed.
"""

import argparse
import os
import sys
from functools import partial
from importlib.metadata import version
from pathlib import Path

import comparison
import summary
import sweep
from build import BUILD, BenchmarkError, say
from engines import ENGINES
from inputs import REAL_NAMES
from overheads import OVERHEADS
from report import report
from results import Results
from workloads import WORKLOADS

NAMES = [*(workload.name for workload in WORKLOADS), *OVERHEADS]


def matching(choices, word):
    """The choices that a word selects: `sort-int` one, `sort` or `string` all with that part."""
    found = [choice for choice in choices if word in (choice, *choice.split("-"))]
    if not found:
        raise argparse.ArgumentTypeError(f"`{word}` is not one of: {', '.join(choices)}")
    return found


def word_list(text):
    return text.split(",")


def engine_list(text):
    return [engine for word in word_list(text) for engine in matching(ENGINES, word)]


def positive(number_type):
    def number(text):
        if number_type(text) <= 0:
            raise argparse.ArgumentTypeError(f"{text} is not positive")
        return number_type(text)

    return number


def parse_options():
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", type=partial(matching, NAMES),
        help=f"any of {', '.join(NAMES)}; or a part of a name, such as sort or zipf (default: all)")
    add("--engines", type=engine_list, default=ENGINES, help=f"some of {','.join(ENGINES)}")
    add("--skip", type=engine_list, default=[], metavar="ENGINES", help="to leave out, such as spark,loop")
    add("--repeats", type=positive(int), default=7, help="runs to take the best of (default: %(default)s)")
    add("--budget", type=positive(float), default=3, metavar="SECONDS",
        help="stop repeating once an engine's runs have taken this long (default: %(default)s)")
    add("--spark-limit", type=positive(float), default=20, metavar="SECONDS",
        help="report a longer Spark run as not finished (default: %(default)s)")
    add("--scale", type=positive(float), default=1, help="multiplies the size of generated inputs")
    add("--seed", type=positive(int), default=1, help="of generated inputs (default: %(default)s)")
    add("--commands", action="store_true", help="build and generate, then print each workload's commands")
    add("--results", type=Path, metavar="FILE", help="where measurements are kept (default: in build/results)")
    add("--kept-peers", action="store_true", help="run only stagefuse, and compare it with the peers' kept results")
    add("--report", type=Path, metavar="SVG", help="run nothing: print the kept results, and chart them in SVG")
    add("--only", type=word_list, default=[], metavar="WORDS", help="rows of the sweep, such as join,distinct,zipf")
    add("--without", type=word_list, default=[], metavar="WORDS", help="rows to leave out of it, such as 40m,files")
    options = parser.parse_intermixed_args()
    options.inputs = f"seed-{options.seed}-scale-{options.scale:g}"
    options.results = options.results or BUILD / "results" / f"{options.inputs}.json"
    if options.kept_peers:
        options.engines = ["stagefuse"]
    options.names = {name for found in options.names for name in found} or set(NAMES)
    options.engines = sorted(set(options.engines) - set(options.skip), key=ENGINES.index)
    return options


def print_setting(options):
    versions = ", ".join(f"{name} {version(name)}" for name in ("duckdb", "polars", "pyspark"))
    names = "real" if REAL_NAMES.is_dir() else "synthetic"
    inputs = f"seed {options.seed}, scale {options.scale:g}, {names} names"
    print(f"{os.cpu_count()} cores; {versions}; {inputs}\n")


def succeeds(step, *arguments):
    """One failure should not cost the rest of a long run."""
    try:
        step(*arguments)
        return True
    except BenchmarkError as error:
        say(error)
        return False


def print_commands(workload, options):
    for command in comparison.commands_for(workload, options).values():
        print(*command, options.repeats)


def print_sweep_commands(options):
    for row in sweep.chosen_rows(options) if "sweep" in options.names else []:
        print(*row.command(options))


def compare_all(workloads, options):
    results, measured, outcomes = Results(options.results, options.inputs), {}, []

    def compare(workload):
        outcomes.append(summary.Outcome(workload, comparison.compare(workload, options, results, measured)))

    comparison.print_heading(options)
    all_ran = all([succeeds(compare, workload) for workload in workloads])
    if "stagefuse" in options.engines:
        print(f"\n{summary.costs(outcomes)}\n\n{summary.means(outcomes)}\n", flush=True)
    if not all_ran:
        raise BenchmarkError("some workloads failed")


def main():
    options = parse_options()
    workloads = [workload for workload in WORKLOADS if workload.name in options.names]
    if options.report:
        return succeeds(report, options)
    if options.commands:
        printed = [succeeds(print_commands, workload, options) for workload in workloads]
        return succeeds(print_sweep_commands, options) and all(printed)

    print_setting(options)
    outcomes = [succeeds(compare_all, workloads, options)] if workloads else []
    if "stagefuse" in options.engines:
        outcomes += [succeeds(step, options) for name, step in OVERHEADS.items() if name in options.names]
    return all(outcomes)


sys.exit(0 if main() else 1)
