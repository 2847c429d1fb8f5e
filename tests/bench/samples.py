"""The inputs that several rows share."""

from measuring import Sample, require
from project import Project


def echo_tasks(count: int) -> str:
    return "# Greetings\n\n" + "".join(
        f"- [ ] **T{number}**: **TEST:** - Greets customer {number}\n"
        f"  - **Action**: `echo hello {number}`\n"
        f'  - **Assert**: Console contains "hello {number}"\n\n'
        for number in range(1, count + 1)
    )


def run_echo_tasks(project: Project, count: int, *options: str) -> Sample:
    """Runs the project's `tasks.md`, and makes sure of its evidence."""
    sample = project.countersign_afresh("run", "tasks.md", *options)
    attempts = project.history()
    require([attempt["state"] for attempt in attempts] == ["approved"] * count, "a task was not approved")
    console = project.countersign("show", attempts[0]["attempt"], "--console").output
    require(f"hello {count}" in console.splitlines(), "the last task's output was not stored")
    return sample


def junit_report(cases: int, failing_every: int | None = None) -> str:
    """In suites of 100."""

    def case(number: int) -> str:
        name = f'classname="shop.orders.Suite{number // 100}" name="test_total_of_order_{number}"'
        opening = f'<testcase {name} time="0.{number % 997:03}"'
        if failing_every is None or number % failing_every:
            return f"{opening}/>\n"
        trace = f"  at shop.orders.total(orders.py:{number % 400})\n" * 8
        return f'{opening}><failure message="expected {number}, got 0">{trace}</failure></testcase>\n'

    suites = (
        f'<testsuite name="Suite{first // 100}">\n'
        + "".join(map(case, range(first, min(first + 100, cases))))
        + "</testsuite>\n"
        for first in range(0, cases, 100)
    )
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<testsuites>\n{"".join(suites)}</testsuites>\n'
