"""DuckDB reads what stagefuse writes, and stagefuse reads what DuckDB and Spark write, to equal values.

The right values are made here. They reach each writer, and come back from stagefuse's readers, as Parquet that
PyArrow writes and reads. Run by `./dev interop`.
"""

import datetime
import math
import os
import random
import struct
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.sql import SparkSession

FLAT = pa.schema({
    "id": pa.int32(), "text": pa.string(), "whole": pa.int64(), "number": pa.float64(), "flag": pa.bool_(),
    "day": pa.date32(), "moment": pa.timestamp("us", "UTC"),
})  # fmt: skip
NESTED = pa.schema({"id": pa.int32(), "one": pa.struct(FLAT), "many": pa.list_(pa.struct(FLAT))})
CASES = [("flat", "csv"), ("flat", "json"), ("flat", "parquet"), ("nested", "json"), ("nested", "parquet")]

PIECES = ["a", " ", ",", ";", '"', '""', "'", "\\", '\\"', "\n", "\r\n", "\r", "\t", "\x01", "#", "=", "é", "😀", "\ufeff"]
TEXTS = ["", "NA", "null", "NULL", "\\N", "007", "true", "2024-01-01"]
WHOLES = [0, -1, 2**53 + 1, 2**63 - 1, -(2**63)]
NUMBERS = [0.0, -0.0, 0.1, 1234567.891, 1e20, 5e-324, sys.float_info.max, math.inf, -math.inf, math.nan]
DAYS = [datetime.date.min, datetime.date(1582, 10, 10), datetime.date(1969, 12, 31), datetime.date.max]
EPOCH = datetime.datetime.fromtimestamp(0, datetime.UTC)


def make_tables(tick_microseconds):
    rng = random.Random(1)

    def one_of(special, usual):
        return rng.choice([None, rng.choice(special), usual, usual])

    def flat(row):
        ticks = rng.randrange(-(10**16), 10**17) // tick_microseconds
        return {
            "id": row,
            "text": one_of(TEXTS, "".join(rng.choices(PIECES, k=rng.randrange(1, 6)))),
            "whole": one_of(WHOLES, rng.randrange(-(2**63), 2**63)),
            "number": one_of(NUMBERS, struct.unpack("d", rng.randbytes(8))[0]),
            "flag": one_of([False], True),
            "day": one_of(DAYS, datetime.date.fromordinal(rng.randrange(1, 1_000_000))),
            "moment": one_of([EPOCH], EPOCH + datetime.timedelta(microseconds=ticks * tick_microseconds)),
        }

    def nested(row):
        return {"id": row, "one": one_of([None], flat(row)), "many": one_of([[], [None]], [flat(1), None, flat(2)])}

    return {
        "flat": pa.Table.from_pylist([flat(row) for row in range(2000)], FLAT),
        "nested": pa.Table.from_pylist([nested(row) for row in range(500)], NESTED),
    }


class Exchange(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.database = duckdb.connect()
        self.database.execute("SET TimeZone = 'UTC'")

    def check_each_case(self, pass_through, tick_microseconds=1):
        """`pass_through(shape, form, source, path)` writes the Parquet file `source` to `path`, and reads that."""
        tables = make_tables(tick_microseconds)
        for shape, form in CASES:
            with self.subTest(shape=shape, form=form):
                right, source = tables[shape], self.folder / f"{shape}.parquet"
                pq.write_table(right, source)
                got = pass_through(shape, form, str(source), str(self.folder / f"{shape}-written.{form}"))
                self.assertEqual(len(got), len(right))
                # As text, NaN equals NaN and the two zeros differ.
                for ours, theirs in zip(got.cast(right.schema).sort_by("id").to_pylist(), right.to_pylist()):
                    self.assertEqual(repr(ours), repr(theirs))

    def relay(self, *arguments):
        done = subprocess.run([os.environ["STAGEFUSE_RELAY"], *arguments], capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, 0, done.stderr)

    def read_with_stagefuse(self, shape, form, path):
        self.relay(shape, form, path, "parquet", f"{path}-read")
        return pq.read_table(f"{path}-read")

    def test_duckdb_reads_ours(self):
        def pass_through(shape, form, source, path):
            self.relay(shape, "parquet", source, form, path)
            files, schema = f"{path}/*.{form}", self.database.read_parquet(source)
            if form == "csv":  # By default it takes "" for null too.
                return self.database.read_csv(files, allow_quoted_nulls=False).to_arrow_table()
            if form == "json":  # It would not guess that a column with "NaN" in it holds numbers.
                columns = dict(zip(schema.columns, map(str, schema.types)))
                return self.database.read_json(files, columns=columns).to_arrow_table()
            return self.database.read_parquet(files).to_arrow_table()

        self.check_each_case(pass_through)

    def test_we_read_duckdb(self):
        def pass_through(shape, form, source, path):
            self.database.execute(f"COPY (FROM '{source}') TO '{path}'")
            return self.read_with_stagefuse(shape, form, path)

        self.check_each_case(pass_through)

    def test_we_read_spark(self):
        settings = {"spark.ui.enabled": "false", "spark.ui.showConsoleProgress": "false", "spark.sql.session.timeZone": "UTC",
                    "spark.driver.host": "127.0.0.1", "spark.log.level": "ERROR"}  # fmt: skip
        os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
        spark = self.enterContext(SparkSession.builder.master("local[1]").config(map=settings).getOrCreate())

        def pass_through(shape, form, source, path):
            writer = spark.read.parquet(source).repartition(2).write.format(form)
            # By default it drops the header, and the spaces around text.
            writer.save(path, header=True, ignoreLeadingWhiteSpace=False, ignoreTrailingWhiteSpace=False)
            return self.read_with_stagefuse(shape, "spark-csv" if form == "csv" else form, path)

        self.check_each_case(pass_through, tick_microseconds=1000)  # Its text has no finer times.


if __name__ == "__main__":
    unittest.main()
