"""An HTML report of 200 attempts, beside Allure's single file of the same results."""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path

from measuring import Result, Sample, faster, in_turn, require
from project import PEERS, Project
from samples import echo_tasks, run_echo_tasks

COUNT = 200
LEAST_SHRINKAGE = 10


def write_allure_results(folder: Path) -> None:
    folder.mkdir()
    for number in range(1, COUNT + 1):
        console = f"{number}-attachment.txt"
        (folder / console).write_text(f"$ echo hello {number}\nhello {number}\n")
        passed = {"status": "passed", "start": 1_780_000_000_000 + number, "stop": 1_780_000_000_002 + number}
        steps = [f"echo hello {number}", f'Console contains "hello {number}"']
        result = passed | {
            "uuid": str(number),
            "name": f"Greets customer {number}",
            "fullName": f"tasks.md#T{number}",
            "steps": [passed | {"name": step} for step in steps],
            "attachments": [{"name": "Console", "type": "text/plain", "source": console}],
        }
        (folder / f"{number}-result.json").write_text(json.dumps(result))


def measure(folder: Path, repeats: int) -> Iterator[Result]:
    project = Project.within(folder)
    project.commit({"tasks.md": echo_tasks(COUNT)})
    run_echo_tasks(project, COUNT)
    results, page, theirs = (project.scratch / name for name in ["results", "report.html", "allure"])
    write_allure_results(results)

    def export() -> Sample:
        page.unlink(missing_ok=True)
        sample = project.countersign("export", "--format", "html", "--out", page)
        html = page.read_text()
        require(all(f"echo hello {it + 1}" in html for it in range(COUNT)), "the report leaves out a task")
        return sample

    def allure() -> Sample:
        shutil.rmtree(theirs, ignore_errors=True)
        program = PEERS / "node/node_modules/.bin/allure"
        sample = project.run([program, "awesome", results, "--single-file", "--output", theirs])
        passed = json.loads((theirs / "summary.json").read_text())["stats"]["passed"]
        require(passed == COUNT, f"Allure reports {passed} results")
        return sample

    ours, peer = in_turn(repeats, export, allure)
    yield faster(20, "HTML report of 200 attempts", ours, "Allure", peer)
    our_size, their_size = page.stat().st_size, (theirs / "index.html").stat().st_size
    yield Result(
        "HTML report of 200 attempts, size",
        f"{our_size / 1e6:.2f} MB",
        f"Allure: {their_size / 1e6:.2f} MB",
        f"{their_size / our_size:.1f}× smaller",
        f"≥ {LEAST_SHRINKAGE}× smaller",
        their_size >= LEAST_SHRINKAGE * our_size,
    )
