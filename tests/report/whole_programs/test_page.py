"""The web page, used in headless Chromium as a person would use it."""

import copy
import os
from pathlib import Path

from chromium import Chromium
from programs import BIRTHS, HOSTILE, ProgramTest, data_of, replace_data

SHOWN_HOSTILE = HOSTILE.replace("\x1b", "\\u001b")


class PageTest(ProgramTest):
    @classmethod
    def setUpClass(cls):
        cls.browser = Chromium(os.environ["CHROMIUM"])
        cls.addClassCleanup(cls.browser.close)

    def tearDown(self):
        errors, self.browser.errors = self.browser.errors, []
        self.assertEqual(errors, [])
        self.assertEqual([url for url in self.browser.requests if not url.endswith("/run.html")], [])
        self.browser.set_screen()

    def show(self, sample, view="", **settings):
        self.run_program(sample, **settings)
        self.browser.open(self.page, view)

    def figures(self, within="main >"):
        labels, values = (self.browser.texts(f"{within} .figures {part}") for part in ("dt", "b"))
        return dict(zip(labels, values))

    def trail(self):
        return self.browser.texts("nav a")

    def column(self, label):
        """Of the page's last table."""
        table = "section:last-of-type table"
        position = self.browser.texts(f"{table} th").index(label) + 1
        return self.browser.texts(f"{table} td:nth-child({position})")


class Births(PageTest):
    def click_from_job_to_task(self, *arguments):
        """Returns the figures of the job."""
        self.run_program(*arguments, program=BIRTHS)
        browser = self.browser
        browser.open(self.page)
        self.assertEqual(browser.texts("h1"), ["1 job"])

        browser.click("td a", "reduceByKey | collect at job.hpp:")
        job = self.figures()
        self.assertEqual(job["Stages"], "2")
        self.assertEqual(job["Shuffle write"], job["Shuffle read"])
        self.assertEqual(browser.texts(".graph text"), [job["Shuffle write"]])
        self.assertEqual(
            browser.texts(".graph .operator b"),
            ["wholeTextFiles", "map", "flatMap", "map", "reduceByKey", "reduceByKey", "collect"],
        )
        job["Tasks by stage"] = self.column("Tasks")

        browser.click("a.stage", "Stage 0")
        self.assertEqual(self.figures()["Input"], job["Input"])
        self.assertEqual(str(len(self.column("Input"))), job["Tasks by stage"][0])

        browser.click("td a", "Task 7")
        self.assertEqual(self.trail(), ["Jobs", "Job 0", "Stage 0", "Task 7"])
        size = data_of(self.page)["jobs"][0]["stages"][0]["tasks"][7]["input_bytes"]
        shown = self.figures("#task")["Input"]
        self.assertAlmostEqual(float(shown.removesuffix(" KB")), size / 1024, delta=0.051)
        return job

    def test_synthetic_files(self):
        self.click_from_job_to_task()

    def test_real_files(self):
        shared = Path(os.environ["STAGEFUSE_SHARED_DIR"])
        if not shared.exists():
            self.skipTest(f"this test needs the folder {shared}")
        job = self.click_from_job_to_task(shared / "data" / "names")
        self.assertEqual(job["Tasks by stage"], ["33", "33"])
        self.assertEqual(job["Input"], "22.5 MB")


class Samples(PageTest):
    def test_a_failure_leads_to_its_task(self):
        self.show("failure", succeeds=False)
        self.assertEqual(self.browser.texts("td .message"), [SHOWN_HOSTILE])
        self.browser.open(self.page, "#job/1")
        self.browser.click(".note a", "stage 2, partition 7")
        self.assertEqual(self.browser.texts("#task .state"), ["✕ failed"])

    def test_hostile_text_stays_text(self):
        self.show("exports", STAGEFUSE_REPORT="")
        for view in ("", "#job/0", "#job/0/stage/0/task/1", "#job/0/stage/2"):
            self.browser.open(self.page, view)
            self.assertIn(SHOWN_HOSTILE, self.browser.texts("main")[0])
            self.assertEqual(self.browser.texts("img"), [])

    def test_a_loop_is_folded_and_its_cache_is_shown(self):
        self.show("pagerank", "#job/1")
        boxes = self.browser.texts(".stage strong")
        self.assertEqual(boxes, ["Cache 0", "Stage 2", "Stages 3…11", "Stage 12"])
        self.assertEqual(self.browser.texts(".skipped p.muted"), ["Skips 1 stage; filled by job 0"])
        self.browser.click("button", "Unfold")
        self.assertEqual(len(self.browser.texts("a.stage")), 11)

    def test_the_keyboard_goes_in_and_out(self):
        self.show("two-contexts")
        for wanted in ("#job/1.0", "#job/1.0/stage/1", "#job/1.0/stage/1/task/2"):
            for _ in range(40):
                if self.browser.evaluate("document.activeElement.hash") == wanted:
                    break
                self.browser.press("Tab")
            self.browser.press("Enter")
            self.assertEqual(self.browser.evaluate("location.hash"), wanted)
        self.browser.press("Escape")
        self.assertEqual(self.trail(), ["Jobs", "Job 1.0", "Stage 1"])

    def test_a_narrow_screen_needs_no_sideways_scrolling(self):
        self.browser.set_screen(width=360)
        self.run_program("pagerank")
        for view in ("", "#job/1", "#job/1/stage/3/task/0"):
            self.browser.open(self.page, view)
            self.assertEqual(self.browser.evaluate("document.documentElement.scrollWidth"), 360)

    def test_colours_follow_the_system_until_the_reader_chooses(self):
        background = "getComputedStyle(document.body).backgroundColor"
        self.show("two-contexts")
        light = self.browser.evaluate(background)
        self.browser.set_screen(dark=True)
        self.browser.open(self.page)
        self.assertNotEqual(self.browser.evaluate(background), light)
        self.browser.click("button", "Light")
        self.assertEqual(self.browser.evaluate(background), light)

    def test_large_reports_make_small_pages(self):
        for sample, view, total in (("many-jobs", "", "1,000"), ("many-tasks", "#job/0/stage/0", "100,000")):
            self.run_program(sample)
            print(f"{sample} opened in {self.browser.open(self.page, view):.2f} s")
            self.assertLess(self.browser.evaluate("document.querySelectorAll('*').length"), 3000)
            self.browser.click("button", "Next")
            self.assertEqual(self.browser.texts("[aria-live]"), [f"101–200 of {total}"])

    def test_an_open_page_follows_a_running_job(self):
        process = self.start("paced")
        self.pace(process, until=self.page.exists)
        self.browser.open(self.page, "#job/0")
        self.assertEqual(self.browser.texts("h1 + .state"), ["● running"])
        self.finish(process)
        self.browser.wait_for_load()
        while self.browser.texts("#follow"):  # It may have reloaded before the job ended.
            self.browser.wait_for_load()
        self.assertEqual(self.browser.texts("h1 + .state"), ["✓ succeeded"])


class MadeUpTimes(PageTest):
    """Real reports with their times replaced, so that what the page concludes does not hang on the machine."""

    def show_stage(self, seconds, records=None, repeats=1, view="#job/0/stage/0", each_task=(), ranks=1, **counts):
        """Tasks of these lengths, each on the first of two threads to be free."""
        self.run_program("two-contexts")
        report = data_of(self.page)
        job = report["jobs"][0]
        stage = job["stages"][0]
        free = [0, 0]
        stage["tasks"] = []
        for partition, (length, read) in enumerate(zip(seconds, records or [10] * len(seconds))):
            thread = free.index(min(free))
            span = {"thread": thread, "start": free[thread], "seconds": length}
            task = {"partition": partition, "state": "succeeded", "shuffle_read_records": read}
            stage["tasks"].append(task | span | dict(each_task))
            free[thread] += length
        stage.update(start=0, seconds=max(free), partitions=len(seconds), **counts)
        job.update(start=0, seconds=max(free), threads=2, ranks=ranks, stages=[stage])
        report["jobs"] = [{**copy.deepcopy(job), "id": number} for number in range(repeats)]
        replace_data(self.page, report)
        self.browser.open(self.page, view)

    def assert_finding(self, *phrases):
        (note,) = self.browser.texts(".note.finding")
        for phrase in phrases:
            self.assertIn(phrase, note)

    def test_an_even_stage_has_no_finding(self):
        self.show_stage([1, 1.2, 1.1, 1])
        self.assertEqual(self.browser.texts(".finding"), [])

    def test_skew(self):
        self.show_stage([1, 1, 9, 1], records=[10, 10, 900, 10])
        self.assert_finding("Skew", "Partition 2 took 9 s", "900 records", "hot keys")

    def test_idle_threads(self):
        self.show_stage([4])
        self.assert_finding("Idle threads", "50% of 4 s", "at least 4 partitions")

    def test_spill(self):
        self.show_stage([1, 1], spilled_bytes=3 << 20)
        self.assert_finding("Spill", "3.0 MB", "memory_limit")

    def test_recomputation(self):
        self.show_stage([1, 1], repeats=3, view="")
        self.assert_finding("Recomputation", "range | filter | map", "3 times", "took 2 s", "| cache")

    def test_quantiles_and_sorting(self):
        self.show_stage([3, 5, 1, 4, 2])
        self.assertEqual(self.browser.texts("tbody tr")[0], "Duration" "1 s" "2 s" "3 s" "4 s" "4 s" "5 s")
        self.browser.click("th button", "Duration")
        self.assertEqual(self.column("Partition"), [f"Task {partition}" for partition in (1, 3, 0, 4, 2)])
        self.browser.click("th button", "Duration")
        self.assertEqual(self.column("Duration"), ["1 s", "2 s", "3 s", "4 s", "5 s"])

    def test_shuffle_times_are_shown(self):
        self.show_stage([1, 1], each_task={"shuffle_read_seconds": 0.25, "shuffle_write_seconds": 0.5})
        self.assertEqual(self.browser.texts(".legend span"), ["computing", "shuffle read", "shuffle write"])
        self.assertEqual(self.column("Read time"), ["250 ms"] * 2)
        self.assertEqual(self.column("Write time"), ["500 ms"] * 2)

    def test_each_rank_has_lanes_of_its_own(self):
        self.show_stage([1, 1, 1, 1], each_task={"rank": 1, "sent_bytes": 1024}, ranks=2)
        self.assertEqual(self.column("Rank"), ["1"] * 4)
        self.assertEqual(self.column("Sent to other ranks"), ["1.0 KB"] * 4)
        self.browser.click("canvas", across=0.8, down=0.75)
        self.assertEqual(self.trail()[-1], "Task 3")

    def test_a_click_on_the_timeline_opens_that_task(self):
        self.show_stage([1, 1, 1, 1])
        self.browser.click("canvas", across=0.8, down=0.55)
        self.assertEqual(self.trail()[-1], "Task 3")
