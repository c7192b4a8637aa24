"""What the Python peers share: reading inputs, timing, and the checksums of common/answers.hpp."""

import sys
import time
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

_ROWS_IN_CACHE = 8192
_LOW_BYTES = np.array([256**count - 1 for count in range(9)], np.uint64)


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


def _hash_strings(strings):
    strings = strings.cast(pa.large_binary()).combine_chunks()
    offsets = np.frombuffer(strings.buffers()[1], np.int64)[strings.offset :][: len(strings) + 1]
    lengths = np.diff(offsets)
    padded = strings.buffers()[2][offsets[0] : offsets[-1]].to_pybytes() + bytes(lengths.max() + 8)
    eight_bytes_from = np.ndarray(len(padded) - 7, "<u8", padded, strides=1)
    starts = offsets[:-1] - offsets[0]
    hashes = np.zeros(len(strings), np.uint64)
    # Past the end of a string this mixes zero into zero, which changes nothing.
    for skip in reversed(range(0, lengths.max(), 8)):
        hashes = _mix(hashes + (eight_bytes_from[starts + skip] & _LOW_BYTES[(lengths - skip).clip(0, 8)]))
    return hashes


def _as_words(column):
    if isinstance(column, np.ndarray):
        return column
    if pa.types.is_integer(column.type):
        return column.cast(pa.int64()).to_numpy().view(np.uint64)
    return _hash_strings(column)


def _hash_rows(*columns):
    hashes = np.ones(len(columns[0]), np.uint64)
    for start in range(0, len(hashes), _ROWS_IN_CACHE):
        rows = slice(start, start + _ROWS_IN_CACHE)
        for column in columns:
            hashes[rows] = _mix(_mix(hashes[rows] + _as_words(column[rows])))
    return hashes


def _unordered(*columns):
    return [len(columns[0]), _hash_rows(*columns).sum()]


def _sorted(keys, values):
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
