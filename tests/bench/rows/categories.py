"""Three test categories that each wait two seconds, beside running them in turn."""

import json
from collections.abc import Iterator
from pathlib import Path

from measuring import Result, Sample, in_turn, require
from project import Project

NAMES = ["unit", "integration", "e2e"]
COMMAND = "sleep 2; echo 1..1; echo ok 1 waited"
LEAST_SAVED = 0.64


def measure(folder: Path, repeats: int) -> Iterator[Result]:
    project = Project.within(folder)
    settings = "".join(f'[[suite.category]]\nname = "{name}"\ncommand = "{COMMAND}"\n' for name in NAMES)
    project.commit({"countersign.toml": settings})

    def suite() -> Sample:
        sample = project.countersign_afresh("suite", "--json")
        require(json.loads(sample.output)["total_pass"] == len(NAMES), "a category did not pass")
        return sample

    script = f"bash -c '{COMMAND}'\n" * len(NAMES)
    ours, serial = in_turn(repeats, suite, lambda: project.run(["bash", "-c", script]))
    saved = 1 - ours.seconds / serial.seconds
    yield Result(
        "Three categories of 2 s",
        str(ours),
        f"in turn: {serial}",
        f"{saved:.1%} saved",
        f"≥ {LEAST_SAVED:.0%} saved",
        saved >= LEAST_SAVED,
        ours.peak_mb,
    )
