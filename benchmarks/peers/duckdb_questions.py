"""usage: duckdb_questions.py QUESTION INPUT_FOLDER REPEATS"""

import duckdb
import pyarrow as pa

from protocol import serve
from tables import read_levels, read_tables

# As in db-benchmark's own scripts for DuckDB.
ENUMS = {"h2o-groups": ["id1", "id2"], "h2o-joins": ["id4", "id5"], "tpch": []}

QUERIES = {
    "h2o_g1": "SELECT id1, sum(v1)::BIGINT FROM x GROUP BY id1",
    "h2o_g2": "SELECT id1, id2, sum(v1)::BIGINT FROM x GROUP BY id1, id2",
    "h2o_g3": "SELECT id3, sum(v1)::BIGINT, avg(v3) FROM x GROUP BY id3",
    "h2o_g4": "SELECT id4, avg(v1), avg(v2), avg(v3) FROM x GROUP BY id4",
    "h2o_g5": "SELECT id6, sum(v1)::BIGINT, sum(v2)::BIGINT, sum(v3) FROM x GROUP BY id6",
    "h2o_g6": "SELECT id4, id5, median(v3), stddev(v3) FROM x GROUP BY id4, id5",
    "h2o_g7": "SELECT id3, max(v1) - min(v2) FROM x GROUP BY id3",
    "h2o_g8": "SELECT id6, unnest(max(v3, 2)) FROM x GROUP BY id6",
    "h2o_g9": "SELECT id2, id4, pow(corr(v1, v2), 2) FROM x GROUP BY id2, id4",
    "h2o_g10": "SELECT id1, id2, id3, id4, id5, id6, sum(v3), count(*) FROM x GROUP BY ALL",
    "h2o_j1": "SELECT * FROM x JOIN small USING (id1)",
    "h2o_j2": "SELECT * FROM x JOIN medium USING (id2)",
    "h2o_j3": "SELECT * FROM x LEFT JOIN medium USING (id2)",
    "h2o_j4": "SELECT * FROM x JOIN medium USING (id5)",
    "h2o_j5": "SELECT * FROM x JOIN big USING (id3)",
    "tpch_q1": """
        SELECT l_returnflag, l_linestatus, sum(l_quantity), sum(l_extendedprice),
               sum(l_extendedprice * (1 - l_discount)), sum(l_extendedprice * (1 - l_discount) * (1 + l_tax)),
               avg(l_quantity), avg(l_extendedprice), avg(l_discount), count(*)
        FROM lineitem WHERE l_shipdate <= DATE '1998-09-02'
        GROUP BY ALL ORDER BY l_returnflag, l_linestatus""",
    "tpch_q3": """
        SELECT l_orderkey, o_orderdate, o_shippriority, sum(l_extendedprice * (1 - l_discount)) AS revenue
        FROM customer JOIN orders ON c_custkey = o_custkey JOIN lineitem ON o_orderkey = l_orderkey
        WHERE c_mktsegment = 'BUILDING' AND o_orderdate < DATE '1995-03-15' AND l_shipdate > DATE '1995-03-15'
        GROUP BY ALL ORDER BY revenue DESC, o_orderdate LIMIT 10""",
    "tpch_q5": """
        SELECT n_name, sum(l_extendedprice * (1 - l_discount)) AS revenue
        FROM customer, orders, lineitem, supplier, nation, region
        WHERE c_custkey = o_custkey AND l_orderkey = o_orderkey AND l_suppkey = s_suppkey
          AND c_nationkey = s_nationkey AND s_nationkey = n_nationkey AND n_regionkey = r_regionkey
          AND r_name = 'ASIA' AND o_orderdate >= DATE '1994-01-01' AND o_orderdate < DATE '1995-01-01'
        GROUP BY n_name ORDER BY revenue DESC""",
    "tpch_q6": """
        SELECT sum(l_extendedprice * l_discount) FROM lineitem
        WHERE l_shipdate >= DATE '1994-01-01' AND l_shipdate < DATE '1995-01-01'
          AND l_discount BETWEEN 0.05 AND 0.07 AND l_quantity < 24""",
    "tpch_q18": """
        SELECT c_name, c_custkey, o_orderkey, o_orderdate, o_totalprice, quantity
        FROM (SELECT l_orderkey, sum(l_quantity) AS quantity FROM lineitem GROUP BY ALL HAVING quantity > 300)
        JOIN orders ON l_orderkey = o_orderkey JOIN customer ON o_custkey = c_custkey
        ORDER BY o_totalprice DESC, o_orderdate LIMIT 100""",
}


def prepare(question, folder):
    database = duckdb.connect()
    database.execute("SET enable_progress_bar = false")
    enums = ENUMS[folder.name]
    for column in enums:
        database.register("levels", pa.table({"level": read_levels(folder, column)}))
        database.execute(f"CREATE TYPE {column}_enum AS ENUM (FROM levels)")
    for name, table in read_tables(question, folder):
        columns = (f"{each}::{each}_enum AS {each}" if each in enums else each for each in table.column_names)
        database.from_arrow(table).project(", ".join(columns)).create(name)
    # Only now: TPC-H's tables are sorted by key, and DuckDB skips row groups by it.
    database.execute("SET preserve_insertion_order = false")
    return lambda: database.sql(QUERIES[question]).execute()


serve(prepare, lambda result: result.to_arrow_table())
