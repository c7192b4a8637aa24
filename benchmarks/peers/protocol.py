"""What the Python peers share: reading inputs, timing, and the checksums of common/answers.hpp."""

import sys
import time
import zlib
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

_ROWS_IN_CACHE = 8192


def read_pairs(folder, side):
    """A table of `k` and `v`. String keys are stored in full, as in every other engine."""
    keys = np.fromfile(folder / f"{side}-keys.u32", "<u4").astype(np.int64)
    values = np.fromfile(folder / f"{side}-values.u32", "<u4").astype(np.int64)
    vocabulary = folder / "vocabulary.txt"
    if vocabulary.exists():
        keys = pa.array(vocabulary.read_text().split()).take(keys)
    return pa.table({"k": keys, "v": values})


def _mix(x):
    x = (x ^ (x >> 32)) * np.uint64(0x9E3779B97F4A7C15)
    return x ^ (x >> 29)


def _as_words(column):
    if isinstance(column, np.ndarray):
        return column
    if pa.types.is_integer(column.type):
        return column.cast(pa.int64()).to_numpy().view(np.uint64)
    encoded = column.cast(pa.large_binary()).combine_chunks().dictionary_encode()
    return np.fromiter(map(zlib.crc32, encoded.dictionary.to_pylist()), np.uint64)[encoded.indices.to_numpy()]


def _hash_rows(*columns):
    hashes = np.ones(len(columns[0]), np.uint64)
    for words in map(_as_words, columns):
        for start in range(0, len(hashes), _ROWS_IN_CACHE):
            rows = slice(start, start + _ROWS_IN_CACHE)
            hashes[rows] = _mix(_mix(hashes[rows] + words[rows]))
    return hashes


def _unordered(*columns):
    return [len(columns[0]), _hash_rows(*columns).sum()]


def _sorted(keys, values):
    keys = _as_words(keys)
    return [*_unordered(keys, values), _hash_rows(keys, np.arange(len(keys), dtype=np.uint64)).sum()]


def _grouped(keys, groups):
    sizes = pc.list_value_length(groups).to_numpy().astype(np.int64)
    return _unordered(keys, np.add.reduceat(_hash_rows(pc.list_flatten(groups)), np.cumsum(sizes) - sizes))


def _stations(names, low, mean, high, count):
    tenths = (pc.round(pc.multiply(x, 10)).cast(pa.int64()) for x in (low, pc.multiply(mean, count), high))
    return _unordered(names, *tenths, count)


_ANSWERS = {"sort": _sorted, "group": _grouped, "stations": _stations}


def serve(prepare, to_arrow):
    """Runs `PROGRAM INPUT_FOLDER REPEATS`, where `prepare(program, folder)` gives the function to time."""
    program, folder, repeats = sys.argv[-3:]
    run = prepare(program, Path(folder))
    print("ready", flush=True)
    for repeat in range(int(repeats)):
        start = time.perf_counter()
        result = run()
        print("seconds", time.perf_counter() - start, flush=True)
        if repeat == 0:
            print("answer", *_ANSWERS.get(program, _unordered)(*to_arrow(result).columns), flush=True)
        del result
