"""What the Python peers share: reading inputs, timing, and the checksums of common/answers.hpp."""

import ctypes
import re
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


def _hashable(column):
    """A missing value counts as 0, or as the empty string, whose word is also 0."""
    if pa.types.is_dictionary(column.type):
        column = column.cast(pa.string())
    if pa.types.is_date(column.type):
        column = column.cast(pa.int32())
    return column.fill_null(0 if pa.types.is_integer(column.type) else "") if column.null_count else column


def _table(*columns):
    measures = [column for column in columns if column.type == pa.float64()]
    hashes = _hash_rows(*(_hashable(column) for column in columns if column.type != pa.float64()))
    weights = 1.0 + (hashes >> 48)
    return [len(hashes), hashes.sum(), *((weights * each.fill_null(0).to_numpy()).sum() for each in measures)]


def _ordered_table(*columns):
    return _table(pa.chunked_array([np.arange(len(columns[0]))]), *columns)


# By the first word of a program's name.
_ANSWERS = {"sort": _sorted, "group": _grouped, "stations": _stations, "h2o": _table, "tpch": _ordered_table}


def _status_bytes(field):
    return 1024 * int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1])


def _reset_peak_memory():
    """Returns the bytes now resident, after giving back what loading has freed."""
    pa.default_memory_pool().release_unused()
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")
    return _status_bytes("VmRSS")


def serve(prepare, to_arrow):
    """Runs `PROGRAM INPUT_FOLDER REPEATS`, where `prepare(program, folder)` gives the function to time."""
    program, folder, repeats = sys.argv[-3:]
    run = prepare(program, Path(folder))
    answer = _ANSWERS.get(program.split("_")[0], _unordered)
    resident = _reset_peak_memory()
    print("ready", flush=True)
    for repeat in range(int(repeats)):
        start = time.perf_counter()
        result = run()
        seconds = time.perf_counter() - start
        if repeat == 0:
            print("seconds", seconds, "peak_bytes", _status_bytes("VmHWM") - resident, flush=True)
            print("answer", *answer(*to_arrow(result).columns), flush=True)
        else:
            print("seconds", seconds, flush=True)
        del result
