"""usage: duckdb_workloads.py PROGRAM INPUT_FOLDER REPEATS"""

import duckdb

from protocol import read_pairs, serve

# Spelling out the format spares DuckDB from sniffing it.
_PLAIN = "header = false, auto_detect = false, quote = '', escape = ''"

FROM_FILES = {
    "births": f"""
        SELECT filename[-8:-5]::INTEGER, sum(births)::BIGINT
        FROM read_csv(getvariable('folder') || '/yob*.txt', {_PLAIN}, filename = true,
                      columns = {{name: VARCHAR, sex: VARCHAR, births: INTEGER}})
        GROUP BY filename""",
    "words": f"""
        SELECT word, count(*)
        FROM (SELECT unnest(string_split(line, ' ')) AS word
              FROM read_csv(getvariable('folder') || '/text.txt', {_PLAIN}, columns = {{line: VARCHAR}}))
        GROUP BY word""",
    "stations": f"""
        SELECT station, min(t), avg(t), max(t), count(*)
        FROM read_csv(getvariable('folder') || '/measurements.txt', {_PLAIN}, delim = ';',
                      columns = {{station: VARCHAR, t: DOUBLE}})
        GROUP BY station""",
}

FROM_TABLES = {
    "sum": "SELECT k, sum(v)::BIGINT FROM left_side GROUP BY k",
    "group": "SELECT k, list(v) FROM left_side GROUP BY k",
    "sort": "SELECT k, v FROM left_side ORDER BY k",
    "join": "SELECT k, left_side.v, right_side.v AS w FROM left_side JOIN right_side USING (k)",
    "distinct": "SELECT DISTINCT k FROM left_side",
}


def prepare(program, folder):
    database = duckdb.connect(config={"preserve_insertion_order": False})
    database.execute("SET enable_progress_bar = false")
    database.execute("SET VARIABLE folder = ?", [str(folder)])
    if program in FROM_TABLES:
        for side in ("left", "right") if program == "join" else ("left",):
            database.from_arrow(read_pairs(folder, side)).create(f"{side}_side")
    query = (FROM_FILES | FROM_TABLES)[program]
    # `execute` leaves the whole result in DuckDB's own chunks, with no conversion for Python.
    return lambda: database.sql(query).execute()


if __name__ == "__main__":
    serve(prepare, lambda result: result.to_arrow_table())
