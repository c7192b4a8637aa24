"""Loads the columns that a db-benchmark or TPC-H question uses, as harness/generate_tables.py wrote them."""

import numpy as np
import pyarrow as pa

_X = "id1 id2 id3 id4 id5 id6 v1"
_MEDIUM = {"x": _X, "medium": "id1 id2 id4 id5 v2"}

COLUMNS = {
    "h2o_g1": {"x": "id1 v1"},
    "h2o_g2": {"x": "id1 id2 v1"},
    "h2o_g3": {"x": "id3 v1 v3"},
    "h2o_g4": {"x": "id4 v1 v2 v3"},
    "h2o_g5": {"x": "id6 v1 v2 v3"},
    "h2o_g6": {"x": "id4 id5 v3"},
    "h2o_g7": {"x": "id3 v1 v2"},
    "h2o_g8": {"x": "id6 v3"},
    "h2o_g9": {"x": "id2 id4 v1 v2"},
    "h2o_g10": {"x": "id1 id2 id3 id4 id5 id6 v3"},
    "h2o_j1": {"x": _X, "small": "id1 id4 v2"},
    "h2o_j2": _MEDIUM,
    "h2o_j3": _MEDIUM,
    "h2o_j4": _MEDIUM,
    "h2o_j5": {"x": _X, "big": "id1 id2 id3 id4 id5 id6 v2"},
    "tpch_q1": {"lineitem": "l_returnflag l_linestatus l_quantity l_extendedprice l_discount l_tax l_shipdate"},
    "tpch_q3": {
        "customer": "c_custkey c_mktsegment",
        "orders": "o_orderkey o_custkey o_orderdate o_shippriority",
        "lineitem": "l_orderkey l_extendedprice l_discount l_shipdate",
    },
    "tpch_q5": {
        "region": "r_regionkey r_name",
        "nation": "n_nationkey n_regionkey n_name",
        "supplier": "s_suppkey s_nationkey",
        "customer": "c_custkey c_nationkey",
        "orders": "o_orderkey o_custkey o_orderdate",
        "lineitem": "l_orderkey l_suppkey l_extendedprice l_discount",
    },
    "tpch_q6": {"lineitem": "l_quantity l_extendedprice l_discount l_shipdate"},
    "tpch_q18": {
        "customer": "c_custkey c_name",
        "orders": "o_orderkey o_custkey o_orderdate o_totalprice",
        "lineitem": "l_orderkey l_quantity",
    },
}


def read_levels(folder, column):
    return pa.array((folder / f"{column}.levels").read_text().splitlines())


def _read_column(folder, table, column):
    (path,) = folder.glob(f"{table}.{column}.*")
    values = pa.array(np.fromfile(path, "<f8" if path.suffix == ".f64" else "<i4"))
    if path.suffix == ".text":
        return read_levels(folder, column).take(values)
    return values.cast(pa.date32()) if path.suffix == ".date" else values


def read_tables(question, folder):
    """Yields each table's name, and the table."""
    for table, columns in COLUMNS[question].items():
        yield table, pa.table({column: _read_column(folder, table, column) for column in columns.split()})
