"""usage: pipe_job.py PIPE_STAGE PATH

Counts the long words of text in Spark, twice: with the built pipe_stage as one step, and with that step in Python.
Fails unless the answers are the same.
"""

import operator
import os
import shlex
import sys
import time

from pyspark import SparkConf, SparkContext

LEAST_BYTES = 12


def long_words(line):
    return [word.lower().decode() for word in line.encode().split() if len(word) >= LEAST_BYTES]


def counted(words):
    """The counts, and the seconds of the better of two runs: the first starts Spark's workers."""
    times = []
    for _ in range(2):
        start = time.perf_counter()
        counts = words.map(lambda word: (word, 1)).reduceByKey(operator.add).collectAsMap()
        times.append(time.perf_counter() - start)
    return counts, min(times)


def main(stage, path):
    os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
    settings = SparkConf().setIfMissing("spark.master", "local[*]").setIfMissing("spark.ui.enabled", "false")
    with SparkContext(appName="long words", conf=settings) as spark:
        lines = spark.textFile(path)
        # Without checkCode, Spark would take a stage that failed half way for one that had ended.
        piped = lines.pipe(shlex.join([os.path.abspath(stage), "--least", str(LEAST_BYTES)]), checkCode=True)
        answer, piped_seconds = counted(piped)
        sparks_answer, python_seconds = counted(lines.flatMap(long_words))
    if answer != sparks_answer:
        sys.exit("the answers differ")
    print(f"{sum(answer.values())} long words, {len(answer)} different, both ways")
    print(f"{piped_seconds:.2f} s through the pipe, {python_seconds:.2f} s in PySpark")


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) == 3 else sys.exit(__doc__)
