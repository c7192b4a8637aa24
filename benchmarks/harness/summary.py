"""Judges measurements against the targets, in tables that suit both a terminal and a Markdown page."""

from dataclasses import dataclass
from statistics import geometric_mean

from comparison import NOT_SIDE_BY_SIDE, lead_over, verdict
from engines import DATAFRAME_ENGINES
from workloads import SUITES, Workload

_POLARS = [engine for engine in DATAFRAME_ENGINES if engine.startswith("polars")]
_MEMORY_FACTOR, _SERIAL_SHARE = 1.25, 0.02


@dataclass(frozen=True)
class Outcome:
    workload: Workload
    measurements: dict  # By engine, with stagefuse among them.

    @property
    def ours(self):
        return self.measurements["stagefuse"]

    @property
    def lead(self):
        return lead_over(DATAFRAME_ENGINES, self.measurements)

    def fastest(self, engines):
        ran = [self.measurements[engine] for engine in engines if engine in self.measurements]
        return min(ran, key=lambda m: m.seconds, default=None)


def markdown_table(heading, rows):
    """The first column is aligned left, and the others right."""
    widths = [max(4, *map(len, column)) for column in zip(heading, *rows)]
    rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]

    def line(cells):
        padded = [cells[0].ljust(widths[0]), *(cell.rjust(width) for cell, width in zip(cells[1:], widths[1:]))]
        return f"| {' | '.join(padded)} |"

    return "\n".join(map(line, [heading, rule, *rows]))


def _marked(text, met):
    return text if met else f"**{text}**"


def _seconds(measurement):
    if measurement is None:
        return ""
    return f"{measurement.seconds:#.3g}" if measurement.finished else f"over {measurement.seconds:g}"


def _megabytes(measurement):
    known = measurement is not None and "peak_bytes" in measurement.figures
    return f"{measurement.figures['peak_bytes'] / 1e6:.0f}" if known else ""


def _lead(lead, target):
    return _marked(str(lead), target is None or lead.ratio >= target) if lead else ""


def times(outcomes):
    heading = ["Seconds", "stagefuse", "DuckDB", "Polars", "Lead", "Spark", "Lead", "Loop"]
    rows = [
        [
            each.workload.name,
            *(_seconds(each.fastest(engines)) for engines in (["stagefuse"], ["duckdb"], _POLARS)),
            _lead(each.lead, each.workload.lead_over_dataframes),
            _seconds(each.fastest(["spark"])),
            _lead(lead_over(["spark"], each.measurements), each.workload.lead_over_spark),
            _seconds(each.fastest(["loop"])),
        ]
        for each in outcomes
    ]
    filled = [index for index in range(len(heading)) if any(row[index] for row in rows)]
    return markdown_table([heading[index] for index in filled], [[row[index] for index in filled] for row in rows])


def _costs(outcome):
    ours, figures = outcome.ours, outcome.ours.figures
    allowed = _MEMORY_FACTOR * (figures["shuffled_bytes"] + figures["result_bytes"])
    filling = max(0, 1 - figures["uncollected_seconds"] / ours.seconds) if "uncollected_seconds" in figures else None
    return [
        outcome.workload.name,
        _marked(_megabytes(ours), figures["peak_bytes"] <= allowed),
        f"{allowed / 1e6:.1f}",
        *(_megabytes(outcome.fastest(engines)) for engines in (["duckdb"], _POLARS)),
        _marked(f"{figures['serial_share']:.1%}", figures["serial_share"] < _SERIAL_SHARE),
        "" if filling is None else f"{filling:.0%}",
        f"{figures['locks'] / figures['records'] * 1e6:.0f}",
    ]


def costs(outcomes):
    heading = ["Workload", "Peak MB", "Aim", "DuckDB", "Polars", "Serial", "Collect", "Locks per 1M"]
    return markdown_table(heading, [_costs(each) for each in outcomes if "serial_share" in each.ours.figures])


def _mean(suite, outcomes):
    leads = {each.workload.name: each.lead for each in outcomes if each.workload in suite.workloads and each.lead}
    if not leads:
        return None
    mean, least = geometric_mean(lead.ratio for lead in leads.values()), min(leads, key=lambda name: leads[name].ratio)
    mark = "" if all(lead.side_by_side for lead in leads.values()) else NOT_SIDE_BY_SIDE
    return (
        f"- {suite.name}, {len(leads)} of {len(suite.workloads)}: a geometric mean of {mean:.2f}x{mark}"
        f" ({suite.mean_lead}x {verdict(mean >= suite.mean_lead)}), and at least {leads[least]}, on {least}"
        f" ({suite.least_lead}x {verdict(leads[least].ratio >= suite.least_lead)})."
    )


def means(outcomes):
    lines = list(filter(None, (_mean(suite, outcomes) for suite in SUITES)))
    if any(each.lead and not each.lead.side_by_side for each in outcomes):
        lines.append(f"\n{NOT_SIDE_BY_SIDE} Not side by side: the peers' times are from another run.")
    return "\n".join(lines)
