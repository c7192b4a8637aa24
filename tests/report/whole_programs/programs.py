"""Runs the programs under test, whose paths CTest passes in the environment."""

import json
import os
import re
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

BIRTHS = os.environ["BIRTHS"]
SAMPLE_JOBS = os.environ["SAMPLE_JOBS"]

# The text in sample_jobs.cpp, with its invalid byte replaced.
HOSTILE = '</script><!--<img src=x onerror=alert(1)> "quoted" \\ \x1b[2J\ufffd'

_DATA = re.compile(r'(?<=<script type="application/json" id="report">).*?(?=</script>)', re.S)


def data_of(page):
    return json.loads(_DATA.search(page.read_text("utf-8"))[0])


def replace_data(page, data):
    page.write_text(_DATA.sub(lambda _: json.dumps(data), page.read_text("utf-8"), count=1), "utf-8")


class ProgramTest(unittest.TestCase):
    """Each test has a folder to itself, where STAGEFUSE_REPORT names `self.page`."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.page = self.folder / "run.html"

    def start(self, *arguments, program=SAMPLE_JOBS, stderr=subprocess.PIPE, **variables):
        process = subprocess.Popen(
            [program, *arguments],
            cwd=self.folder,
            env={**os.environ, "STAGEFUSE_REPORT": self.page.name, "STAGEFUSE_PROGRESS": "", **variables},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=stderr,
            bufsize=0,
        )
        self.addCleanup(process.__exit__, None, None, None)
        return process

    def finish(self, process, succeeds=True):
        """Returns its standard output and error."""
        output = process.communicate()
        self.assertEqual(process.returncode == 0, succeeds, output)
        return output

    def run_program(self, *arguments, succeeds=True, **settings):
        return self.finish(self.start(*arguments, **settings), succeeds)

    def pace(self, process, until):
        """Lets the tasks of the `paced` sample end one at a time, until the condition holds."""
        for _ in range(900):
            if until():
                return
            process.stdin.write(b".")
            time.sleep(0.05)
        self.fail("the job came near its end, and the condition never held")
