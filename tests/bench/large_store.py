"""A project of 200 tasks with a long history. It is kept, since 100,000 attempts take a while to write."""

import hashlib
import json
import shutil

from measuring import require
from project import RELEASE, REPOSITORY, TOOLS, Project
from samples import echo_tasks

TASKS = 200
# Of the last run, every tenth task waits for a person.
WAITING = [f"T{number}" for number in range(10, TASKS + 1, 10)]
RECIPE = ["tests/bench/fill_store.rs", "src-tauri/crates/store/migrations/*"]


def project_with(attempts: int) -> Project:
    folder = TOOLS / "stores" / str(attempts)
    sources = sorted(path for pattern in RECIPE for path in REPOSITORY.glob(pattern))
    recipe = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
    stamp = folder / recipe
    if stamp.exists():
        return Project(folder)

    shutil.rmtree(folder, ignore_errors=True)
    project = Project(folder)
    project.commit({"tasks.md": echo_tasks(TASKS)})
    project.run([RELEASE / "examples/fill-store", project.store, str(attempts // TASKS)])
    latest = json.loads(project.countersign("history", "--json", "--limit=1").output)[0]
    require(latest["number"] * TASKS == attempts, f"the store does not hold {attempts} attempts")
    stamp.touch()
    return project
