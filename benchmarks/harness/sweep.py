"""Times every operator beside a plain serial program, changing one factor at a time, and flags the gaps."""

import re
import subprocess
import tempfile
from dataclasses import dataclass, replace
from operator import attrgetter

from build import BENCHMARKS, BUILD, BenchmarkError, built_program, built_with_clang
from measure import Measurement
from results import Results
from summary import markdown_table


@dataclass(frozen=True)
class Case:
    records: int = 1_000_000
    spread: str = "uniform"
    partitions: int = 0  # The default number.
    input: str = "vector"
    build: str = ""  # Ends the name of the program.
    clang: bool = False
    against: str | None = None  # The factor whose cost per record this one's may not double.


_EVERYWHERE = {
    "base": Case(),
    "1k": Case(records=1000),
    "10m": Case(records=10_000_000, against="base"),
    "40m": Case(records=40_000_000, against="10m"),
    **{f"p{count}": Case(partitions=count) for count in (1, 100, 10_000)},
}
_SKEWS = {spread: Case(spread=spread, against="base") for spread in ("zipf", "sorted", "equal", "unique")}
_BUILDS = {
    **{kind: Case(build=f"_{kind}") for kind in ("short_string", "long_string", "tuple", "large_value")},
    "struct": Case(build="_aggregate"),
    **{form: Case(build="_erased", input=form) for form in ("dataset", "cached")},
    "O2": Case(build="_O2"),
    "clang": Case(clang=True),
    "clang_O2": Case(build="_O2", clang=True),
}
_FACTORS = _EVERYWHERE | _SKEWS | _BUILDS
_FACTORS_OF_PROGRAM = {
    "mechanisms": _FACTORS,
    "keyed": _EVERYWHERE | _SKEWS,
    "joins": _EVERYWHERE | _SKEWS,
    "narrow": _EVERYWHERE,
    "actions": _EVERYWHERE,
    "files": _EVERYWHERE,
}
_LARGE, _SMALL_ALLOWANCE, _CLIFF = 1_000_000, 100e-6, 2


@dataclass(frozen=True)
class Row:
    program: str
    operator: str
    factor: str

    @property
    def name(self):
        return f"{self.operator} {self.factor}"

    @property
    def case(self):
        return _FACTORS[self.factor]

    def records(self, options):
        return max(round(self.case.records * options.scale), 1000)

    def command(self, options):
        case = self.case
        program = (built_with_clang if case.clang else built_program)(f"sweep_{self.program}{case.build}")
        words = [program, self.operator, self.records(options), case.spread, case.partitions, case.input, options.seed]
        return list(map(str, words))


def _all_rows():
    """The operators are read from the source, so that choosing one builds nothing else."""
    return [
        Row(program, operator, factor)
        for program, factors in _FACTORS_OF_PROGRAM.items()
        for operator in re.findall(r'compare\(\s*"(\w+)"', (BENCHMARKS / "sweep" / f"{program}.cpp").read_text())
        for factor in factors
    ]


def chosen_rows(options):
    """Words of one kind widen the choice, and words of different kinds narrow it."""
    rows = _all_rows()
    operators, factors = {word for row in rows for word in (row.program, row.operator)}, set(_FACTORS)
    if unknown := {*options.only, *options.without} - operators - factors:
        raise BenchmarkError(f"the sweep has no {', '.join(unknown)}; it has {', '.join(sorted(operators | factors))}")
    wanted_operators, wanted_factors = (set(options.only) & kind or kind for kind in (operators, factors))
    return [
        row
        for row in rows
        if {row.program, row.operator} & wanted_operators
        and row.factor in wanted_factors
        and (row.factor != "40m" or row.program == "mechanisms" or "40m" in options.only)  # For their time.
        and not {row.program, row.operator, row.factor} & set(options.without)
    ]


def _measure(command):
    with tempfile.TemporaryDirectory(dir=BUILD) as scratch:
        done = subprocess.run(command, cwd=scratch, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise BenchmarkError(f"{' '.join(command)}: exit status {done.returncode}\n{done.stderr}")
    lines = (line.split() for line in done.stdout.splitlines())
    return {engine: Measurement(float(seconds), [], {"peak_bytes": int(peak)}) for engine, seconds, peak in lines}


def _breaches(row, results, options):
    ours, serial = (results.of(row.name)[engine].seconds for engine in ("stagefuse", "loop"))
    found = []
    if row.records(options) >= _LARGE and ours > serial:
        found.append("slower than serial")
    if row.factor == "1k" and ours - serial > _SMALL_ALLOWANCE:
        found.append(f"{(ours - serial) * 1e6:.0f} us behind")
    other = replace(row, factor=row.case.against)
    if usual := results.of(other.name):
        growth = (ours / row.records(options)) / (usual["stagefuse"].seconds / other.records(options))
        if growth > _CLIFF:
            found.append(f"{growth:.1f} times the cost of {other.factor}")
    return found


def _line(row, results, options):
    ours, serial = (results.of(row.name)[engine] for engine in ("stagefuse", "loop"))
    return (
        f"{row.name:48}{ours.seconds / row.records(options) * 1e9:10.2f}{serial.seconds / ours.seconds:9.2f}x"
        + "".join(f"{each.figures['peak_bytes'] / 1e6:10.0f}" for each in (ours, serial))
        + f"   {'; '.join(_breaches(row, results, options))}".rstrip()
    )


def overview(results, options):
    """A table of the kept results, with a line for each factor."""

    def lead(row):
        return results.of(row.name)["loop"].seconds / results.of(row.name)["stagefuse"].seconds

    kept, lines = [row for row in _all_rows() if results.of(row.name)], []
    for factor in _FACTORS:
        if rows := sorted((row for row in kept if row.factor == factor), key=lead):
            breaches = sum(bool(_breaches(row, results, options)) for row in rows)
            worst = f"{lead(rows[0]):.2g}x, {rows[0].operator}"
            lines.append([factor, str(len(rows)), str(breaches), f"{lead(rows[len(rows) // 2]):.2f}x", worst])
    return markdown_table(["Factor", "Rows", "Out of bounds", "Median lead", "Least lead"], lines)


def sweep(options):
    results, rows = Results(options.results, options.inputs), chosen_rows(options)
    commands = [row.command(options) for row in rows]  # Builds everything before the first measurement.
    print(f"{'sweep':48}{'ns/record':>10}{'lead':>10}{'peak MB':>10}{'serial':>10}")
    for row, command in zip(rows, commands):
        first = _measure(command)
        results.keep(row.name, first)
        if row.records(options) >= _LARGE and not row.case.partitions and _breaches(row, results, options):
            # Fresh memory can slow one program for all of its runs, so both get a second chance.
            second = _measure(command)
            results.keep(row.name, {name: min(first[name], second[name], key=attrgetter("seconds")) for name in first})
        print(_line(row, results, options), flush=True)
    print(f"\n{overview(results, options)}\n")
