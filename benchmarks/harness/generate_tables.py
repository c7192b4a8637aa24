"""Writes the tables of db-benchmark and TPC-H, one file to a column, named `TABLE.COLUMN.TYPE`.

The types are `i32`, `f64`, `date` (days since 1970) and `text` (numbers of lines in `COLUMN.levels`).
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from generate import scaled, write_lines

_STORED_AS = {"i32": "<i4", "f64": "<f8", "date": "<i4", "text": "<u4"}


def _write(folder, table, kind, **columns):
    for name, values in columns.items():
        np.asarray(values).astype(_STORED_AS[kind]).tofile(folder / f"{table}.{name}.{kind}")


def _write_levels(folder, **columns):
    for name, levels in columns.items():
        write_lines(folder / f"{name}.levels", pa.array(levels))


def _numbered(prefix, count, width=0):
    """The prefix followed by each number from 1, padded with zeros."""
    numbers = pa.array(np.arange(1, count + 1)).cast(pa.string())
    return pc.binary_join_element_wise(prefix, pc.utf8_lpad(numbers, width, "0"), "")


def _between(rng, low, high, count):
    return rng.integers(low, high, size=count, endpoint=True)


def _measure(rng, count):
    return rng.uniform(0, 100, count).round(6)


def h2o_groups(folder, rng, scale):
    """The shape of db-benchmark's G1_1e7_1e2_0_0: unsorted, with no missing values."""
    rows, few = scaled(10_000_000, scale), 100
    many = rows // few

    def up_to(high):
        return _between(rng, 1, high, rows)

    _write_levels(folder, id1=_numbered("id", few, 3), id2=_numbered("id", few, 3), id3=_numbered("id", many, 10))
    _write(folder, "x", "text", id1=up_to(few) - 1, id2=up_to(few) - 1, id3=up_to(many) - 1)
    _write(folder, "x", "i32", id4=up_to(few), id5=up_to(few), id6=up_to(many), v1=up_to(5), v2=up_to(15))
    _write(folder, "x", "f64", v3=_measure(rng, rows))


def h2o_joins(folder, rng, scale):
    """The shape of J1_1e7_NA_0_0. A tenth of each side's keys are not on the other; id4 to id6 spell id1 to id3."""
    rows = scaled(10_000_000, scale)
    sizes = [10, max(rows // 1000, 10), rows]
    pools = [rng.permutation(size + size // 10) for size in sizes]
    left = [pool[:size] for pool, size in zip(pools, sizes)]
    right = [pool[-size:] for pool, size in zip(pools, sizes)]

    def write_table(table, count, key_sets, measure):
        for number, keys in enumerate(key_sets, 1):
            each_at_least_once = rng.permutation(np.concatenate([keys, rng.choice(keys, count - len(keys))]))
            _write(folder, table, "i32", **{f"id{number}": each_at_least_once + 1})
            _write(folder, table, "text", **{f"id{number + 3}": each_at_least_once})
        _write(folder, table, "f64", **{measure: _measure(rng, count)})

    _write_levels(folder, **{f"id{number}": _numbered("id", len(pool)) for number, pool in enumerate(pools, 4)})
    write_table("x", rows, left, "v1")
    for keys, table in enumerate(("small", "medium", "big"), 1):
        write_table(table, sizes[keys - 1], right[:keys], "v2")


_REGIONS = ["AFRICA", "AMERICA", "ASIA", "EUROPE", "MIDDLE EAST"]
_SEGMENTS = ["AUTOMOBILE", "BUILDING", "FURNITURE", "MACHINERY", "HOUSEHOLD"]
_REGION_OF_NATION = {
    "ALGERIA": 0, "ARGENTINA": 1, "BRAZIL": 1, "CANADA": 1, "EGYPT": 4, "ETHIOPIA": 0, "FRANCE": 3, "GERMANY": 3,
    "INDIA": 2, "INDONESIA": 2, "IRAN": 4, "IRAQ": 4, "JAPAN": 2, "JORDAN": 4, "KENYA": 0, "MOROCCO": 0,
    "MOZAMBIQUE": 0, "PERU": 1, "CHINA": 2, "ROMANIA": 3, "SAUDI ARABIA": 4, "VIETNAM": 2, "RUSSIA": 3,
    "UNITED KINGDOM": 3, "UNITED STATES": 1,
}  # fmt: skip


def _day(text):
    return np.datetime64(text).astype(int)


def _tpch_dimensions(folder, rng, customers, suppliers):
    regions, nations = np.arange(len(_REGIONS)), np.arange(len(_REGION_OF_NATION))
    _write_levels(folder, r_name=_REGIONS, n_name=list(_REGION_OF_NATION))
    _write_levels(folder, c_mktsegment=_SEGMENTS, c_name=_numbered("Customer#", customers, 9))
    _write(folder, "region", "i32", r_regionkey=regions)
    _write(folder, "region", "text", r_name=regions)
    _write(folder, "nation", "i32", n_nationkey=nations, n_regionkey=list(_REGION_OF_NATION.values()))
    _write(folder, "nation", "text", n_name=nations)
    _write(folder, "supplier", "i32", s_suppkey=np.arange(suppliers) + 1, s_nationkey=rng.choice(nations, suppliers))
    _write(folder, "customer", "i32", c_custkey=np.arange(customers) + 1, c_nationkey=rng.choice(nations, customers))
    segments = rng.integers(len(_SEGMENTS), size=customers)
    _write(folder, "customer", "text", c_name=np.arange(customers), c_mktsegment=segments)


def _tpch_line_items(folder, rng, order_key, order_date, parts, suppliers):
    """The arguments have an element for each line. Returns what each line is charged."""
    count, today = len(order_key), _day("1995-06-17")
    part, quantity = _between(rng, 1, parts, count), _between(rng, 1, 50, count)
    supplier = (part + _between(rng, 0, 3, count) * (suppliers // 4 + (part - 1) // suppliers)) % suppliers + 1
    price = quantity * (90_000 + part // 10 % 20_001 + 100 * (part % 1000)) / 100
    discount, tax = _between(rng, 0, 10, count) / 100, _between(rng, 0, 8, count) / 100
    shipped = order_date + _between(rng, 1, 121, count)
    received = shipped + _between(rng, 1, 30, count)
    flag = np.where(received <= today, _between(rng, 0, 1, count), 2)

    _write_levels(folder, l_returnflag=["R", "A", "N"], l_linestatus=["F", "O"])
    _write(folder, "lineitem", "i32", l_orderkey=order_key, l_suppkey=supplier)
    _write(folder, "lineitem", "f64", l_quantity=quantity, l_extendedprice=price, l_discount=discount, l_tax=tax)
    _write(folder, "lineitem", "date", l_shipdate=shipped)
    _write(folder, "lineitem", "text", l_returnflag=flag, l_linestatus=shipped > today)
    return price * (1 - discount) * (1 + tax)


def tpch(folder, rng, scale):
    """The columns that queries 1, 3, 5, 6 and 18 use. The scale is TPC-H's scale factor."""
    suppliers, customers, parts, orders = (scaled(count, scale) for count in (10_000, 150_000, 200_000, 1_500_000))
    _tpch_dimensions(folder, rng, customers, suppliers)

    number = np.arange(1, orders + 1)
    key = number // 8 * 32 + number % 8  # Only 8 of every 32 keys are used.
    date = _between(rng, _day("1992-01-01"), _day("1998-12-31") - 151, orders)
    buyers = np.flatnonzero(np.arange(customers + 1) % 3)  # Every third customer has no orders.
    order_of_line = np.repeat(np.arange(orders), _between(rng, 1, 7, orders))
    charges = _tpch_line_items(folder, rng, key[order_of_line], date[order_of_line], parts, suppliers)

    _write(folder, "orders", "i32", o_orderkey=key, o_custkey=rng.choice(buyers, orders), o_shippriority=[0] * orders)
    _write(folder, "orders", "date", o_orderdate=date)
    _write(folder, "orders", "f64", o_totalprice=np.bincount(order_of_line, charges).round(2))
