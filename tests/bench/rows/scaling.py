"""2,000 tasks beside 200."""

from collections.abc import Callable, Iterator
from pathlib import Path

from measuring import Result, Sample, at_most, in_turn
from project import Project
from samples import echo_tasks, run_echo_tasks


def measure(folder: Path, repeats: int) -> Iterator[Result]:
    def run_of(count: int) -> Callable[[], Sample]:
        project = Project.within(folder)
        project.commit({"tasks.md": echo_tasks(count)})
        return lambda: run_echo_tasks(project, count)

    many, few = in_turn(repeats, run_of(2000), run_of(200))
    yield at_most(11, "2,000 tasks", many, "200 tasks", few)
