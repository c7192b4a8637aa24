"""Turns kept results into what docs/performance.md shows: tables in Markdown, and a chart."""

import summary
import sweep
from build import BenchmarkError
from chart import lead_chart
from results import Results
from workloads import SECTIONS


def report(options):
    results, sections = Results(options.results, options.inputs), {}
    for heading, workloads in SECTIONS.items():
        kept = [summary.Outcome(each, results.of(each.name)) for each in workloads]
        sections[heading] = [outcome for outcome in kept if "stagefuse" in outcome.measurements]
    leads = {
        heading: [(each.workload.name, each.lead) for each in outcomes if each.lead]
        for heading, outcomes in sections.items()
        if any(each.lead for each in outcomes)
    }
    if not leads:
        raise BenchmarkError(f"{options.results} has no results of both stagefuse and a peer")
    options.report.write_text(lead_chart(leads))

    everything = [outcome for outcomes in sections.values() for outcome in outcomes]
    print(summary.means(everything))
    for heading in leads:
        print(f"\n## {heading}\n\n{summary.times(sections[heading])}")
    print(f"\n## Memory and serial work\n\n{summary.costs(everything)}")
    print(f"\n## Every operator\n\n{sweep.overview(results, options)}")
