"""Times reading and writing files: beside DuckDB and Polars, or beside the library that decodes them."""

import sys
from functools import partial

from build import BENCHMARKS, built_program
from comparison import require_agreement, verdict
from engines import DATAFRAME_ENGINES
from inputs import Input
from measure import measure
from results import Results

_LEAD_OVER_PEERS = 2
_COST_OVER_LIBRARY = 1.1


def _folder(source, options):
    return Input(f"sales-{source}", options.seed, options.scale).folder()


def _stagefuse(program, job, folder, options):
    return measure([built_program(f"formats_{program}"), job, folder], options)


def _peers(job, folder, options):
    script = BENCHMARKS / "peers" / "formats.py"
    engines = [engine for engine in DATAFRAME_ENGINES if engine in options.engines]
    return {engine: measure([sys.executable, script, engine, job, folder], options) for engine in engines}


def _comparison(ours, peers, target=None):
    if not peers:
        return ""
    times = ", ".join(f"{engine} {peer.seconds:.3f} s" for engine, peer in peers.items())
    lead = min(peer.seconds for peer in peers.values()) / ours.seconds
    return f"; {times}: {lead:.2f}x" + (f" ({target}x {verdict(lead >= target)})" if target else "")


def _beside_peers(name, program, job, source, options):
    folder = _folder(source, options)
    ours, peers = _stagefuse(program, job, folder, options), _peers(job, folder, options)
    require_agreement(name, {"stagefuse": ours, **peers})
    Results(options.results, options.inputs).keep(name, {"stagefuse": ours, **peers})
    print(f"{name}: {ours.seconds:.3f} s{_comparison(ours, peers, _LEAD_OVER_PEERS)}", flush=True)


def _beside_library(name, source, options):
    """The program has three jobs: the whole, the same on `plain` input, and the `library` decoding alone."""
    folder = _folder(source, options)
    ours, plain, library = (_stagefuse(name, job, folder, options) for job in ("whole", "plain", "library"))
    peers = _peers(name, folder, options)
    require_agreement(name, {"stagefuse": ours, "plain": plain, **peers})
    cost = ours.seconds / (library.seconds + plain.seconds)
    print(
        f"{name}: {ours.seconds:.3f} s, against {library.seconds:.3f} s for the library alone and"
        f" {plain.seconds:.3f} s on plain input: {cost:.2f} times their sum"
        f" ({_COST_OVER_LIBRARY} {verdict(cost <= _COST_OVER_LIBRARY)}){_comparison(ours, peers)}",
        flush=True,
    )


FORMATS = {
    name: partial(step, name, *arguments)
    for name, step, *arguments in [
        ("csv-narrow", _beside_peers, "csv", "scan", "narrow"),
        ("csv-wide", _beside_peers, "csv", "scan", "wide"),
        ("csv-quoted", _beside_peers, "csv", "quoted", "quoted"),
        ("csv-tiny", _beside_peers, "csv", "scan", "tiny-files"),
        ("csv-write", _beside_peers, "csv_write", "write", "narrow"),
        ("json", _beside_peers, "json", "json", "json-lines"),
        ("gzip", _beside_library, "gzip-parts"),
        ("parquet", _beside_library, "parquet"),
    ]
}
