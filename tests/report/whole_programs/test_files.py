"""The files and the progress bar of whole programs, read without a browser."""

import json
import os
import pty
import select
import shutil
from xml.etree import ElementTree

from programs import BIRTHS, HOSTILE, ProgramTest, data_of


class Variable(ProgramTest):
    def test_an_uncaught_failure_is_in_the_file(self):
        self.run_program("failure", succeeds=False)
        good, bad = data_of(self.page)["jobs"]
        self.assertEqual(good["state"], "succeeded")
        self.assertEqual(bad["failure"], {"message": HOSTILE, "stage": 2, "partition": 7})

    def test_the_file_is_complete_at_exit(self):
        self.run_program("many-jobs")
        report = data_of(self.page)
        self.assertEqual([job["id"] for job in report["jobs"]], list(range(1000)))
        self.assertFalse(report["live"])
        self.assertEqual(list(self.folder.iterdir()), [self.page])

    def test_contexts_share_the_file(self):
        self.run_program("two-contexts")
        self.assertEqual([(job["context"], job["id"]) for job in data_of(self.page)["jobs"]], [(0, 0), (1, 0)])

    def test_a_bad_path_is_reported_once_and_loses_no_result(self):
        output, errors = self.run_program("two-contexts", STAGEFUSE_REPORT="missing\x1b/run.html")
        self.assertEqual(output, b"10 digits\n" * 2)
        (line,) = errors.splitlines()
        self.assertRegex(line, rb'STAGEFUSE_REPORT: cannot write .*missing\\u001b/run.html": No such file')

    def test_a_long_job_appears_while_it_runs(self):
        process = self.start("paced")
        self.pace(process, until=self.page.exists)
        (job,) = data_of(self.page)["jobs"]
        self.assertEqual(job["state"], "running")
        states = [task["state"] for task in job["stages"][0]["tasks"]]
        self.assertIn("waiting", states)
        self.assertEqual(job["stages"][0]["input_records"], states.count("succeeded"))
        _, errors = self.finish(process)
        self.assertEqual([job["state"] for job in data_of(self.page)["jobs"]], ["succeeded"])
        self.assertEqual(errors, b"", "the job lasted over a second, but there is no terminal for a bar")


class Exports(ProgramTest):
    def exported(self, name):
        self.run_program("exports", STAGEFUSE_REPORT="")
        text = (self.folder / name).read_text("utf-8")
        self.assertNotRegex(text, "[<\x00-\x09\x0b-\x1f]")
        return json.loads(text)

    def test_json_keeps_hostile_text(self):
        report = self.exported("run.json")
        self.assertEqual((report["format"], report["version"]), ("stagefuse-report", 1))
        sort, missing = report["jobs"]
        self.assertEqual(sort["name"], HOSTILE)
        self.assertEqual(sort["stages"][0]["accumulators"], [{"name": HOSTILE, "total": "100"}])
        self.assertIn("missing </script>", missing["failure"]["message"])
        self.assertEqual(report["jobs"], data_of(self.page)["jobs"])

    def test_the_trace_has_every_span_in_microseconds(self):
        events = self.exported("trace.json")["traceEvents"]
        sort, _ = json.loads((self.folder / "run.json").read_text("utf-8"))["jobs"]
        tasks = [task for stage in sort["stages"] for task in stage["tasks"]]
        spans = [span for task in tasks for span in (task, task.get("second_pass")) if span]
        drawn = [event for event in events if event["ph"] == "X"]
        self.assertEqual(len(drawn), 3 + 2 * 4 + 2)
        for event, span in zip(drawn, spans):
            self.assertEqual(event["tid"], span["thread"] + 1)
            self.assertAlmostEqual(event["ts"], span["start"] * 1e6, delta=0.1)
            self.assertAlmostEqual(event["dur"], span["seconds"] * 1e6, delta=0.1)
        begun, ended = ([event["name"] for event in events if event["ph"] == phase] for phase in "be")
        self.assertCountEqual(begun, ended)
        self.assertEqual(begun[0], f"job 0: {HOSTILE}")


class Demo(ProgramTest):
    def test_it_writes_its_plot_and_report_beside_itself(self):
        for year, births in ((1900, 10), (1901, 40), (1904, 20)):
            (self.folder / f"yob{year}.txt").write_text(f"Ada,F,{births}\n")
        self.run_program(".", program=shutil.copy(BIRTHS, self.folder), STAGEFUSE_REPORT="")
        self.assertEqual(len(data_of(self.folder / "births.html")["jobs"]), 1)

        plot = ElementTree.parse(self.folder / "births.svg")
        self.assertIn("40 in 1901", [text.text for text in plot.iterfind("{*}text")])
        points = plot.find("{*}polyline").get("points").split()
        (x0, y0), (x1, y1), (x2, y2) = (map(float, point.split(",")) for point in points)
        self.assertAlmostEqual((x2 - x0) / (x1 - x0), 4)
        self.assertAlmostEqual((y0 - y1) / (y0 - y2), 3)
        self.assertLess(y1, y0)


class ProgressBar(ProgramTest):
    def on_terminal(self, until, **variables):
        """What the `paced` sample writes to a terminal, if it runs until `until(terminal)`."""
        terminal, device = pty.openpty()
        self.addCleanup(os.close, terminal)
        self.addCleanup(os.close, device)
        process = self.start("paced", stderr=device, TERM="xterm", **variables)
        self.pace(process, lambda: until(terminal))
        self.finish(process)
        os.write(device, b"end")
        shown = b""
        while not shown.endswith(b"end"):
            shown += os.read(terminal, 4096)
        return shown.removesuffix(b"end")

    @staticmethod
    def has_output(stream):
        return bool(select.select([stream], [], [], 0)[0])

    def test_a_terminal_gets_a_bar_that_is_erased(self):
        shown = self.on_terminal(until=self.has_output)
        self.assertRegex(shown, rb"\A\r\[[=> ]+\] stage 1/2, \d+/1000 tasks")
        self.assertTrue(shown.endswith(b"\r\x1b[K"))

    def test_it_can_be_turned_off(self):
        # The report file appears when the bar would.
        self.assertEqual(self.on_terminal(until=lambda _: self.page.exists(), STAGEFUSE_PROGRESS="0"), b"")

    def test_it_appears_while_one_long_task_runs(self):
        process = self.start("paced-alone", STAGEFUSE_PROGRESS="1")
        self.pace(process, until=lambda: self.has_output(process.stderr))
        self.assertRegex(self.finish(process)[1], rb"\A\[> +\] stage 1/1, 0/1 tasks")

    def test_a_log_gets_plain_lines_if_asked(self):
        process = self.start("paced", STAGEFUSE_PROGRESS="1")
        self.pace(process, until=lambda: self.has_output(process.stderr))
        self.assertRegex(self.finish(process)[1], rb"\A(\[[=> ]+\] stage [ -~]+\n)+\Z")
