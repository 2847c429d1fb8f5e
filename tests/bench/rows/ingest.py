"""Recording 100,000 JUnit cases, beside junitparser, which only reads them."""

import json
from collections.abc import Iterator
from pathlib import Path

from measuring import Result, Sample, faster, in_turn, require
from project import PEERS, Project
from samples import junit_report

CASES, FAILURES = 100_000, 2000
COUNT_CASES = """
import sys
from junitparser import JUnitXml
passed = [case.is_passed for suite in JUnitXml.fromfile(sys.argv[1]) for case in suite]
print(passed.count(True), passed.count(False))
"""


def measure(folder: Path, repeats: int) -> Iterator[Result]:
    project = Project.within(folder)
    project.commit({".gitignore": "results.xml\n", "results.xml": junit_report(CASES, CASES // FAILURES)})
    expected = [CASES - FAILURES, FAILURES]

    def ingest() -> Sample:
        sample = project.countersign_afresh("ingest", "results.xml", "--json", exit_code=1)
        counts = json.loads(sample.output)
        require([counts["passed"], counts["failed"]] == expected, f"the counts are wrong: {counts}")
        require(len(project.history()) == 1, "no attempt was recorded")
        return sample

    def junitparser() -> Sample:
        sample = project.run([PEERS / "python/bin/python", "-c", COUNT_CASES, "results.xml"])
        require(list(map(int, sample.output.split())) == expected, f"junitparser counted {sample.output}")
        return sample

    ours, peer = in_turn(repeats, ingest, junitparser)
    yield faster(3, "`ingest` of 100,000 JUnit cases", ours, "junitparser", peer)
