"""usage: test_pipe.py PIPE_STAGE [PYTHON_WITH_SPARK]"""

import random
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import launch

JOB = Path(__file__).resolve().parents[2] / "examples" / "pipe_job.py"


def peak_bytes(process):
    return 1024 * int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1])


class Pipe(unittest.TestCase):
    def test_the_stage_answers_each_block_before_the_next_and_holds_none(self):
        block = b"some short words\n" * 60_000 + b"an Extraordinarily long one\n"
        with subprocess.Popen([STAGE], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as stage:
            for _ in range(300):
                stage.stdin.write(block)
                stage.stdin.flush()
                self.assertEqual(stage.stdout.readline(), b"extraordinarily\n")
            self.assertLess(peak_bytes(stage), 20 << 20)
        self.assertEqual(stage.returncode, 0)

    def test_inside_spark_it_gives_sparks_own_answer(self):
        dice = random.Random(1)
        vocabulary = ["".join(dice.choices("aAbé", k=dice.randrange(1, 16))) for _ in range(500)]
        words = dice.choices(vocabulary, k=20_000)
        long_words = [word.lower() for word in words if len(word.encode()) >= 12]
        with tempfile.NamedTemporaryFile("w", encoding="utf-8") as text:
            text.write("".join(word + dice.choice([" ", "\t", "\n", "\r\n", "\n\n"]) for word in words))
            text.flush()
            done = subprocess.run([SPARK_PYTHON, "-B", JOB, STAGE, text.name], capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertIn(f"{len(long_words)} long words, {len(set(long_words))} different, both ways", done.stdout)


if len(sys.argv) < 3:
    print("skipped: there is no Spark")
    sys.exit(launch.SKIPPED)
STAGE, SPARK_PYTHON = sys.argv[1:]
unittest.main(argv=sys.argv[:1])
