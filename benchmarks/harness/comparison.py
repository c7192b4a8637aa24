"""Times the workloads on every engine, and prints the table."""

from build import BenchmarkError
from engines import DATAFRAME_ENGINES, command
from inputs import Input
from measure import measure

_NAME_WIDTH, _TIME_WIDTH, _LEAD_WIDTH = 16, 14, 26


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
    return {
        engine: command(engine, workload.program, source)
        for engine in options.engines
        if workload.lead_over_dataframes or engine not in DATAFRAME_ENGINES
    }


def _time(measurement):
    if measurement is None:
        return "-"
    return f"{measurement.seconds:.4f}" if measurement.finished else f"not in {measurement.seconds:g}"


def _lead(measurements, rivals, target):
    """How many times faster stagefuse is than the fastest of the rivals."""
    ran = [measurements[engine] for engine in rivals if engine in measurements]
    if not ran or "stagefuse" not in measurements:
        return "-"
    fastest = min(ran, key=lambda m: m.seconds)
    lead = fastest.seconds / measurements["stagefuse"].seconds
    shown = f"{lead:.2f}x" if fastest.finished else f">{lead:.2f}x"
    if target is None:
        return shown
    outcome = verdict(lead >= target) if fastest.finished or lead >= target else "unknown"
    return f"{shown} ({target}x {outcome})"


def _print_row(name, times, leads):
    times = "".join(time.rjust(_TIME_WIDTH) for time in times)
    leads = "".join(lead.ljust(_LEAD_WIDTH) for lead in leads)
    print(f"{name:{_NAME_WIDTH}}{times}   {leads}".rstrip(), flush=True)


def print_heading(options):
    _print_row("seconds", options.engines, ["over DuckDB and Polars", "over Spark"])


def compare(workload, options):
    measurements = {
        engine: measure(engine_command, options, options.spark_limit if engine == "spark" else None)
        for engine, engine_command in commands_for(workload, options).items()
    }
    require_agreement(workload.name, measurements)
    leads = [
        _lead(measurements, DATAFRAME_ENGINES, workload.lead_over_dataframes),
        _lead(measurements, ["spark"], workload.lead_over_spark),
    ]
    _print_row(workload.name, [_time(measurements.get(engine)) for engine in options.engines], leads)
