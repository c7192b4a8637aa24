"""usage: polars_questions.py in-memory|streaming QUESTION INPUT_FOLDER REPEATS"""

import sys
from datetime import date
from functools import partial

import polars as pl
from polars import col

from protocol import serve
from tables import read_tables

# As in db-benchmark's own scripts for Polars.
CATEGORICAL = {"h2o-groups": ["id1", "id2", "id3"], "h2o-joins": ["id4", "id5", "id6"], "tpch": []}

REVENUE = col("l_extendedprice") * (1 - col("l_discount"))


def in_1994(column):
    return col(column).is_between(date(1994, 1, 1), date(1995, 1, 1), closed="left")


def tpch_q1(lineitem):
    keys = ["l_returnflag", "l_linestatus"]
    groups = lineitem.filter(col("l_shipdate") <= date(1998, 9, 2)).group_by(keys)
    return groups.agg(
        col("l_quantity", "l_extendedprice").sum(),
        REVENUE.sum().alias("revenue"),
        (REVENUE * (1 + col("l_tax"))).sum().alias("charge"),
        col("l_quantity", "l_extendedprice", "l_discount").mean().name.prefix("mean_"),
        pl.len(),
    ).sort(keys)


def tpch_q3(customer, orders, lineitem):
    day = date(1995, 3, 15)
    return (
        customer.filter(col("c_mktsegment") == "BUILDING")
        .join(orders.filter(col("o_orderdate") < day), left_on="c_custkey", right_on="o_custkey")
        .join(lineitem.filter(col("l_shipdate") > day), left_on="o_orderkey", right_on="l_orderkey")
        .group_by("o_orderkey", "o_orderdate", "o_shippriority")
        .agg(revenue=REVENUE.sum())
        .sort("revenue", "o_orderdate", descending=[True, False])
        .head(10)
    )


def tpch_q5(region, nation, supplier, customer, orders, lineitem):
    return (
        region.filter(col("r_name") == "ASIA")
        .join(nation, left_on="r_regionkey", right_on="n_regionkey")
        .join(customer, left_on="n_nationkey", right_on="c_nationkey")
        .join(orders.filter(in_1994("o_orderdate")), left_on="c_custkey", right_on="o_custkey")
        .join(lineitem, left_on="o_orderkey", right_on="l_orderkey")
        .join(supplier, left_on=["l_suppkey", "n_nationkey"], right_on=["s_suppkey", "s_nationkey"])
        .group_by("n_name")
        .agg(revenue=REVENUE.sum())
        .sort("revenue", descending=True)
    )


def tpch_q6(lineitem):
    chosen = lineitem.filter(in_1994("l_shipdate"), col("l_discount").is_between(0.05, 0.07), col("l_quantity") < 24)
    return chosen.select((col("l_extendedprice") * col("l_discount")).sum())


def tpch_q18(customer, orders, lineitem):
    large = lineitem.group_by("l_orderkey").agg(pl.sum("l_quantity")).filter(col("l_quantity") > 300)
    return (
        orders.join(large, left_on="o_orderkey", right_on="l_orderkey")
        .join(customer, left_on="o_custkey", right_on="c_custkey")
        .select("c_name", "o_custkey", "o_orderkey", "o_orderdate", "o_totalprice", "l_quantity")
        .sort("o_totalprice", "o_orderdate", descending=[True, False])
        .head(100)
    )


QUERIES = {
    "h2o_g1": lambda x: x.group_by("id1").agg(pl.sum("v1")),
    "h2o_g2": lambda x: x.group_by("id1", "id2").agg(pl.sum("v1")),
    "h2o_g3": lambda x: x.group_by("id3").agg(pl.sum("v1"), pl.mean("v3")),
    "h2o_g4": lambda x: x.group_by("id4").agg(pl.mean("v1", "v2", "v3")),
    "h2o_g5": lambda x: x.group_by("id6").agg(pl.sum("v1", "v2", "v3")),
    "h2o_g6": lambda x: x.group_by("id4", "id5").agg(median=pl.median("v3"), deviation=pl.std("v3")),
    "h2o_g7": lambda x: x.group_by("id3").agg(pl.max("v1") - pl.min("v2")),
    "h2o_g8": lambda x: x.group_by("id6").agg(col("v3").top_k(2)).explode("v3"),
    "h2o_g9": lambda x: x.group_by("id2", "id4").agg(pl.corr("v1", "v2") ** 2),
    "h2o_g10": lambda x: x.group_by("id1", "id2", "id3", "id4", "id5", "id6").agg(pl.sum("v3"), pl.len()),
    "h2o_j1": lambda x, small: x.join(small, on="id1"),
    "h2o_j2": lambda x, medium: x.join(medium, on="id2"),
    "h2o_j3": lambda x, medium: x.join(medium, on="id2", how="left"),
    "h2o_j4": lambda x, medium: x.join(medium, on="id5"),
    "h2o_j5": lambda x, big: x.join(big, on="id3"),
    **{query.__name__: query for query in (tpch_q1, tpch_q3, tpch_q5, tpch_q6, tpch_q18)},
}


def prepare(engine, question, folder):
    categorical = pl.selectors.by_name(CATEGORICAL[folder.name], require_all=False).cast(pl.Categorical)
    frames = {
        name: pl.from_arrow(table).with_columns(categorical).rechunk().lazy()
        for name, table in read_tables(question, folder)
    }
    return lambda: QUERIES[question](**frames).collect(engine=engine)


serve(partial(prepare, sys.argv[1]), lambda result: result.cast({pl.Categorical: pl.String}).to_arrow())
