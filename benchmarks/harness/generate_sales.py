"""Writes one table of sales in several file formats. Each function fills one folder, as in generate.py."""

import gzip
import shutil

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from generate import distinct_words, scaled, uniform

_NARROW_ROWS = 7_000_000


def _one_of(rng, choices, count):
    return choices.take(uniform(rng, len(choices), count))


def _words(rng, possible):
    return distinct_words(rng, 3 + rng.negative_binomial(4, 0.45, possible))


def _days(rng, count):
    return pa.array(rng.integers(16_000, 20_000, count, dtype=np.int32), pa.date32())


def _prices(rng, count):
    return rng.integers(1, 100_000, count) / 100


def _sales(rng, count):
    return {
        "id": np.arange(count),
        "day": _days(rng, count),
        "city": _one_of(rng, pc.utf8_capitalize(_words(rng, 400)), count),
        "quantity": rng.integers(1, 200, count),
        "price": _prices(rng, count),
    }


def _write(columns, path):
    """DuckDB takes the format from the extension, and quotes only the fields that need it."""
    duckdb.connect().register("sales", pa.table(columns)).execute("COPY sales TO ?", [str(path)])


def narrow(folder, rng, scale):
    """260 MB in 5 columns."""
    _write(_sales(rng, scaled(_NARROW_ROWS, scale)), folder / "sales.csv")


def wide(folder, rng, scale):
    """250 MB in 50 columns: each of the 5, and then 9 others."""
    count, words = scaled(700_000, scale), _words(rng, 1000)
    fillers = [lambda: uniform(rng, 10_000, count), lambda: _prices(rng, count), lambda: _one_of(rng, words, count)]
    columns = {}
    for name, column in _sales(rng, count).items():
        columns[name] = column
        columns |= {f"{name}_{index}": fillers[index % 3]() for index in range(9)}
    _write(columns, folder / "sales.csv")


def quoted(folder, rng, scale):
    """250 MB with a note in each row. Most hold a comma, and one in four each a line end and quotes."""
    count, possible = scaled(2_500_000, scale), 20_000
    words = _words(rng, 5000).to_pylist()
    forms = ["{} {}, {} {} {} {} {}", '{} "{} {}" {}, {} {} {}', "{} {} {},\n{} {} {} {}", "{} {} {} {} {} {} {}"]
    picks = rng.integers(len(words), size=(possible, 7)).tolist()
    notes = pa.array([forms[row % 4].format(*(words[i] for i in pick)) for row, pick in enumerate(picks)])
    _write(_sales(rng, count) | {"note": _one_of(rng, notes, count)}, folder / "sales.csv")


def tiny_files(folder, rng, scale):
    """20,000 files of 25 rows."""
    files, rows, whole = scaled(20_000, scale), 25, folder / "whole.csv"
    _write(_sales(rng, files * rows), whole)
    header, *lines = whole.read_bytes().splitlines(keepends=True)
    whole.unlink()
    for index in range(files):
        (folder / f"sales-{index:05}.csv").write_bytes(header + b"".join(lines[index * rows : (index + 1) * rows]))


def json_lines(folder, rng, scale):
    """260 MB: the 5 members, a nested object and a list."""
    count, words = scaled(1_700_000, scale), _words(rng, 5000)
    customer = pa.StructArray.from_arrays([_one_of(rng, words, count), rng.random(count) < 0.3], ["name", "member"])
    offsets = np.concatenate([[0], np.cumsum(rng.integers(0, 4, count))])
    tags = pa.ListArray.from_arrays(offsets, _one_of(rng, words, offsets[-1]))
    _write(_sales(rng, count) | {"customer": customer, "tags": tags}, folder / "sales.jsonl")


def gzip_parts(folder, rng, scale):
    """The narrow table in 8 parts, both plain and compressed. One gzip file could not be shared among cores."""
    sales = pa.table(_sales(rng, scaled(_NARROW_ROWS, scale)))
    rows = len(sales) // 8
    for index in range(8):
        part = folder / f"sales-{index}.csv"
        _write(sales.slice(index * rows, rows), part)
        with part.open("rb") as plain, gzip.open(f"{part}.gz", "wb", compresslevel=1) as compressed:
            shutil.copyfileobj(plain, compressed)


def parquet(folder, rng, scale):
    """200 MB for 20M rows, with PyArrow's defaults: Snappy, dictionaries, and row groups of 2^20."""
    pq.write_table(pa.table(_sales(rng, scaled(20_000_000, scale))), folder / "sales.parquet")


GENERATORS = {
    f"sales-{generator.__name__.replace('_', '-')}": generator
    for generator in (narrow, wide, quoted, tiny_files, json_lines, gzip_parts, parquet)
}
