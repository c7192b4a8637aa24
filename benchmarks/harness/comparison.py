"""Times the workloads on every engine, and prints the table."""

from dataclasses import dataclass

from build import BenchmarkError
from engines import DATAFRAME_ENGINES, ENGINES, command
from inputs import Input
from measure import measure

_NAME_WIDTH, _TIME_WIDTH, _LEAD_WIDTH = 16, 14, 26
NOT_SIDE_BY_SIDE = "†"


def verdict(met):
    return "met" if met else "MISSED"


def require_agreement(name, measurements):
    """`measurements` maps engines to what they measured."""
    finished = {engine: m for engine, m in measurements.items() if m.finished}
    first = next(iter(finished.values()), None)
    if not all(m.agrees_with(first) for m in finished.values()):
        answers = "".join(f"\n  {engine}: {m.answer}" for engine, m in finished.items())
        raise BenchmarkError(f"the answers to {name} differ:{answers}")


def commands_for(workload, options):
    source = Input(workload.input, options.seed, options.scale)
    programs = {"stagefuse": workload.program + workload.variant}
    return {
        engine: command(engine, programs.get(engine, workload.program), source, workload.scripts)
        for engine in options.engines
        if engine in workload.engines and (workload.lead_over_dataframes or engine not in DATAFRAME_ENGINES)
    }


@dataclass(frozen=True)
class Lead:
    ratio: float
    exact: bool  # A lower bound, if the rival did not finish.
    side_by_side: bool

    def __str__(self):
        return f"{'' if self.exact else '>'}{self.ratio:.2f}x{'' if self.side_by_side else NOT_SIDE_BY_SIDE}"


def lead_over(rivals, measurements):
    """How many times faster stagefuse is than the fastest of the rivals; None if either did not run."""
    ran = [measurements[engine] for engine in rivals if engine in measurements]
    if not ran or "stagefuse" not in measurements:
        return None
    ours, fastest = measurements["stagefuse"], min(ran, key=lambda m: m.seconds)
    return Lead(fastest.seconds / ours.seconds, fastest.finished, fastest.run == ours.run)


def _time(measurement):
    if measurement is None:
        return "-"
    return f"{measurement.seconds:.4f}" if measurement.finished else f"not in {measurement.seconds:g}"


def _lead(measurements, rivals, target):
    lead = lead_over(rivals, measurements)
    if lead is None or target is None:
        return str(lead or "-")
    outcome = verdict(lead.ratio >= target) if lead.exact or lead.ratio >= target else "unknown"
    return f"{lead} ({target}x {outcome})"


def _print_row(name, times, leads):
    times = "".join(time.rjust(_TIME_WIDTH) for time in times)
    leads = "".join(lead.ljust(_LEAD_WIDTH) for lead in leads)
    print(f"{name:{_NAME_WIDTH}}{times}   {leads}".rstrip(), flush=True)


def _columns(options):
    return ENGINES if options.kept_peers else options.engines


def print_heading(options):
    _print_row("seconds", _columns(options), ["over DuckDB and Polars", "over Spark"])


def compare(workload, options, results, measured):
    """Returns the measurements by engine. `measured` holds this run's by command, which variants may share."""
    fresh = {}
    for engine, words in commands_for(workload, options).items():
        if tuple(words) not in measured:
            measured[tuple(words)] = measure(words, options, options.spark_limit if engine == "spark" else None)
        fresh[engine] = measured[tuple(words)]
    measurements = (results.of(workload.name) if options.kept_peers else {}) | fresh
    require_agreement(workload.name, measurements)
    results.keep(workload.name, fresh)
    leads = [
        _lead(measurements, DATAFRAME_ENGINES, workload.lead_over_dataframes),
        _lead(measurements, ["spark"], workload.lead_over_spark),
    ]
    _print_row(workload.name, [_time(measurements.get(engine)) for engine in _columns(options)], leads)
    return measurements
