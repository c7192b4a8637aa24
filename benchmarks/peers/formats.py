"""usage: formats.py duckdb|polars-memory|polars-stream JOB INPUT_FOLDER REPEATS

Every reader and writer has its default options.
"""

import sys
import tempfile
from functools import partial

import duckdb
import polars as pl

from protocol import serve

_FILES = {"json": "*.jsonl", "gzip": "*.csv.gz", "parquet": "*.parquet"}


def _pattern(job, folder):
    return f"{folder}/{_FILES.get(job, '*.csv')}"


class DuckDb:
    def __init__(self):
        self.database = duckdb.connect(config={"preserve_insertion_order": False})
        self.database.execute("SET enable_progress_bar = false")

    def totals(self, job, folder):
        units = "strlen(note)" if job == "quoted" else "quantity"
        query = f"""SELECT city, count(*), sum({units})::BIGINT, round(sum(price) * 100)::BIGINT
                    FROM '{_pattern(job, folder)}' GROUP BY city"""
        return self.database.sql(query).execute()

    def writer(self, folder):
        self.database.execute(f"CREATE TABLE sales AS FROM '{folder}/sales.csv'")
        return self.database.table("sales").write_csv

    def to_arrow(self, totals):
        return totals.to_arrow_table()


class Polars:
    def __init__(self, engine):
        self.engine = engine

    def totals(self, job, folder):
        scan = {"json": pl.scan_ndjson, "parquet": pl.scan_parquet}.get(job, pl.scan_csv)
        units = pl.col("note").str.len_bytes() if job == "quoted" else pl.col("quantity")
        cents = (pl.sum("price") * 100).round().cast(pl.Int64)
        return scan(_pattern(job, folder)).group_by("city").agg(pl.len(), units.sum(), cents).collect(engine=self.engine)

    def writer(self, folder):
        sales = pl.read_csv(folder / "sales.csv", try_parse_dates=True)
        return sales.lazy().sink_csv if self.engine == "streaming" else sales.write_csv

    def to_arrow(self, totals):
        return totals.to_arrow()


def write_to_fresh_folder(write):
    """The folder goes when the result does, after the clock has stopped."""
    output = tempfile.TemporaryDirectory(dir=".")
    write(f"{output.name}/sales.csv")
    return output


def prepare(engine, job, folder):
    if job == "write":
        return partial(write_to_fresh_folder, engine.writer(folder))
    return partial(engine.totals, job, folder)


def to_arrow(engine, result):
    was_written = isinstance(result, tempfile.TemporaryDirectory)
    return engine.to_arrow(engine.totals("scan", result.name) if was_written else result)


_ENGINES = {"duckdb": DuckDb, "polars-memory": partial(Polars, "in-memory"), "polars-stream": partial(Polars, "streaming")}

if __name__ == "__main__":
    chosen = _ENGINES[sys.argv[1]]()
    serve(partial(prepare, chosen), partial(to_arrow, chosen))
