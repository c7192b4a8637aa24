"""usage: duckdb_spill.py LIMIT PROGRAM INPUT_FOLDER REPEATS"""

import sys

import duckdb

from duckdb_workloads import FROM_TABLES
from protocol import read_pairs, serve


def prepare(program, folder):
    settings = {"memory_limit": f"{sys.argv[1]}B", "temp_directory": "spill", "preserve_insertion_order": False}
    database = duckdb.connect(config=settings)
    database.execute("SET enable_progress_bar = false")
    # As for stagefuse, the input is resident and outside the limit. In batches, so that DuckDB scans in parallel.
    for side in ("left", "right") if program == "join" else ("left",):
        table = read_pairs(folder, side)
        database.register(f"{side}_side", table.from_batches(table.to_batches(122_880)))

    def run():
        database.execute("EXPLAIN ANALYZE " + FROM_TABLES[program]).fetchall()  # Runs it, and drops the rows.
        return database, FROM_TABLES[program]

    return run


def rows_for_checking(result):
    database, query = result
    return database.sql(query).to_arrow_reader().read_all()


serve(prepare, rows_for_checking)
