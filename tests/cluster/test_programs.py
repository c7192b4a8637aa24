"""usage: test_programs.py PROGRAM

How whole programs start and end under the launcher, and what they do at sizes too large for the other tests.
"""

import random
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import launch

MIB = 1 << 20
PROGRAM = sys.argv.pop(1)


def run(ranks, *arguments, given=""):
    command = [*launch.over_shared_memory(ranks, timeout=100), PROGRAM, *map(str, arguments)]
    done = subprocess.run(command, input=given, capture_output=True, text=True, check=False)
    assert "time limit" not in done.stderr, f"it hung:\n{done.stderr}"
    return done


def said(done, label):
    """What each rank printed after the label."""
    assert done.returncode == 0, done.stderr
    return sorted(int(line.split()[-1]) for line in done.stdout.splitlines() if line.startswith(label + " "))


class Endings(unittest.TestCase):
    def test_every_rank_reports_the_exception_of_one(self):
        done = run(3, "throw")
        self.assertNotEqual(done.returncode, 0)
        self.assertEqual(done.stderr.count("failed: unlucky\n"), 3)

    def test_a_rank_that_leaves_early_hangs_nobody(self):
        done = run(3, "leave")
        self.assertNotEqual(done.returncode, 0)
        self.assertEqual(done.stderr.count("failed: rank 1 has left the program"), 2)

    def test_a_rank_that_dies_leaves_no_output_and_a_rerun_resumes(self):
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            for ending in ("kill", "exit"):
                self.assertNotEqual(run(3, "checkpoint", folder, ending).returncode, 0)
                self.assertEqual([path.name for path in folder.glob("[!.]*")], ["kept"])
            self.assertEqual(said(run(2, "checkpoint", folder, "finish"), "computed"), [0, 0])
            self.assertEqual(sorted(path.name for path in folder.iterdir()), ["kept", "out"])
            lines = "".join(part.read_text() for part in sorted((folder / "out").glob("part-*"))).split()
            self.assertEqual(lines, [str(n) for n in range(1000)])

    def test_a_host_program_keeps_its_communicators_its_messages_and_its_finalising(self):
        done = run(4, "host")
        self.assertEqual(said(done, "half"), [100, 100, 101, 101])
        self.assertEqual(said(done, "greeting"), [0, 1, 2, 3])
        self.assertEqual(said(done, "freed"), [5] * 4)
        self.assertEqual(said(done, "all"), [7] * 4)
        self.assertEqual(done.stdout.count("MPI has been finalised"), 4)


class Streams(unittest.TestCase):
    def test_standard_input_is_read_once_and_standard_output_written_once_in_order(self):
        numbers = random.Random(1).choices(range(10**6), k=5000)
        done = run(3, "sort", given="".join(f"{n}\n" for n in numbers))
        self.assertEqual(done.stdout.split(), [str(n) for n in sorted(numbers)], done.stderr)


class Sizes(unittest.TestCase):
    def test_more_than_2_gib_pass_between_two_ranks_within_the_memory_limit(self):
        done = run(2, "send", 2200, 128 * MIB)
        self.assertEqual(said(done, "intact"), [16 * 2200] * 2)
        self.assertGreater(min(said(done, "sent")), 2**31)
        self.assertLess(max(said(done, "peak")), 160 * MIB)

    def test_memory_falls_as_ranks_are_added(self):
        for ranks in (1, 2, 4):
            done = run(ranks, "shuffle")
            self.assertEqual(said(done, "count"), [32 * MIB] * ranks)
            self.assertAlmostEqual(max(said(done, "peak")), (256 // ranks + 32) * MIB, delta=32 * MIB)


unittest.main()
