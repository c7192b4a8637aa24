"""usage: polars_workloads.py in-memory|streaming PROGRAM INPUT_FOLDER REPEATS"""

import sys
from functools import partial

import polars as pl

from protocol import read_pairs, serve

# Spelling out the format spares Polars from inferring it.
scan = partial(pl.scan_csv, has_header=False, quote_char=None)


def births(folder):
    schema = {"name": pl.String, "sex": pl.String, "births": pl.Int64}
    per_file = scan(folder / "yob*.txt", schema=schema, include_file_paths="path").group_by("path")
    return per_file.agg(pl.sum("births")).select(pl.col("path").str.slice(-8, 4).cast(pl.Int32), "births")


def words(folder):
    lines = scan(folder / "text.txt", schema={"line": pl.String})
    return lines.select(word=pl.col("line").str.split(" ")).explode("word").group_by("word").len()


def stations(folder):
    rows = scan(folder / "measurements.txt", separator=";", schema={"station": pl.String, "t": pl.Float64})
    return rows.group_by("station").agg(low=pl.min("t"), mean=pl.mean("t"), high=pl.max("t"), count=pl.len())


def distinct(left):
    # As an expression, `unique` is three times as fast on integers, and slower on strings.
    if left.collect_schema()["k"].is_integer():
        return left.select(pl.col("k").unique())
    return left.group_by("k").agg()


FROM_FILES = {"births": births, "words": words, "stations": stations}

FROM_FRAMES = {
    "sum": lambda left: left.group_by("k").agg(pl.sum("v")),
    "group": lambda left: left.group_by("k").agg("v"),
    "sort": lambda left: left.sort("k"),
    "join": lambda left, right: left.join(right, on="k"),
    "distinct": distinct,
}


def prepare(engine, program, folder):
    if program in FROM_FILES:
        return lambda: FROM_FILES[program](folder).collect(engine=engine)
    sides = ("left", "right") if program == "join" else ("left",)
    frames = [pl.from_arrow(read_pairs(folder, side)).lazy() for side in sides]
    return lambda: FROM_FRAMES[program](*frames).collect(engine=engine)


if __name__ == "__main__":
    serve(partial(prepare, sys.argv[1]), pl.DataFrame.to_arrow)
