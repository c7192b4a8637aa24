"""Writes the synthetic inputs. Each function fills one folder, from a random generator and a scale."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc


def scaled(count, scale):
    return max(round(count * scale), 100)


def uniform(rng, possible, count):
    return rng.integers(possible, size=count, dtype=np.uint32)


def zipf_ranks(rng, possible, count):
    """Rank r comes up in proportion to 1 / (r + 1)."""
    weights = 1 / np.arange(1, possible + 1)
    ranks = np.repeat(np.arange(possible, dtype=np.uint32), rng.multinomial(count, weights / weights.sum()))
    rng.shuffle(ranks)
    return ranks


def zipf(rng, possible, count):
    """As `zipf_ranks`, with the frequent keys spread over the whole range."""
    return rng.permutation(possible)[zipf_ranks(rng, possible, count)]


def distinct_words(rng, lengths):
    """Random lower-case words of the given lengths, but longer where two would be equal."""
    width = lengths.max() + 8
    letters = rng.integers(ord("a"), ord("z") + 1, size=(len(lengths), width), dtype=np.uint8)
    while True:
        words = (letters * (np.arange(width) < lengths[:, None])).view(f"S{width}").ravel()
        repeated = np.ones(len(words), dtype=bool)
        repeated[np.unique(words, return_index=True)[1]] = False
        if not repeated.any():
            return pa.array(words.tolist(), pa.string())
        lengths = lengths + repeated


def write_lines(path, lines):
    ended = pc.binary_join_element_wise(lines, "\n", "")
    path.write_bytes(ended.buffers()[2][: pc.sum(pc.binary_length(ended)).as_py()])


def write_column(path, numbers):
    numbers.astype("<u4").tofile(path)


def text(folder, rng, scale):
    """300 MB in lines of 4 to 20 words, drawn by Zipf's law from 500,000, the frequent ones short."""
    possible, size = scaled(500_000, scale), scaled(300_000_000, scale)
    vocabulary = distinct_words(rng, 2 + rng.poisson(0.5 * np.log(np.arange(1, possible + 1))))
    bytes_per_word = 1 + pc.binary_length(vocabulary).to_numpy()
    count = round(size / np.average(bytes_per_word, weights=1 / np.arange(1, possible + 1)))
    starts = np.cumsum(rng.integers(4, 21, size=count // 4))
    offsets = np.concatenate([[0], starts[starts < count], [count]])
    lines = pa.ListArray.from_arrays(offsets, vocabulary.take(zipf_ranks(rng, possible, count)))
    write_lines(folder / "text.txt", pc.binary_join(lines, " "))


def measurements(folder, rng, scale):
    """20M lines of `station;temperature`, for 400 stations."""
    stations, count = 400, scaled(20_000_000, scale)
    names = pc.utf8_capitalize(distinct_words(rng, 3 + rng.negative_binomial(4, 0.45, stations)))
    station = uniform(rng, stations, count)
    tenths = rng.normal(rng.uniform(-50, 300, stations)[station], 100).clip(-999, 999).astype(int)
    temperatures = pa.array([f"{t / 10:.1f}" for t in range(-999, 1000)]).take(tenths + 999)
    lines = pc.binary_join_element_wise(names.take(station), temperatures, ";")
    write_lines(folder / "measurements.txt", lines)


def pairs(folder, rng, scale, *, possible, draw=uniform, strings=False, right_side=False):
    """40M keys and values. A key stands for that line of `vocabulary.txt`, if there is such a file.

    The right side, for joins, has each possible key once.
    """
    possible, count = min(scaled(possible, scale), possible), scaled(40_000_000, scale)
    write_column(folder / "left-keys.u32", draw(rng, possible, count))
    write_column(folder / "left-values.u32", uniform(rng, 1_000_000, count))
    if right_side:
        write_column(folder / "right-keys.u32", rng.permutation(possible))
        write_column(folder / "right-values.u32", uniform(rng, 1_000_000, possible))
    if strings:
        write_lines(folder / "vocabulary.txt", distinct_words(rng, 5 + rng.poisson(5, possible)))


def graph(folder, rng, scale):
    """4M edges among 250,000 pages, as pairs. A ring gives every page a link in and a link out."""
    pages, edges = scaled(250_000, scale), scaled(4_000_000, scale)
    ring = np.arange(pages)
    order = rng.permutation(edges)
    sources = np.concatenate([ring, uniform(rng, pages, edges - pages)])
    targets = np.concatenate([np.roll(ring, 1), zipf(rng, pages, edges - pages)])
    write_column(folder / "left-keys.u32", sources[order])
    write_column(folder / "left-values.u32", targets[order])


def points(folder, rng, scale):
    """10M points in 3 dimensions, in 8 overlapping clouds."""
    clouds = rng.uniform(0, 100, size=(8, 3))
    centres = clouds[uniform(rng, len(clouds), scaled(10_000_000, scale))]
    rng.normal(centres, 10).astype("<f8").tofile(folder / "points.f64")


def numbers(folder, rng, scale):
    """4M integers: few enough for callgrind, and enough to hide the fixed cost of a job."""
    write_column(folder / "numbers.u32", uniform(rng, 1_000_000, scaled(4_000_000, scale)))
