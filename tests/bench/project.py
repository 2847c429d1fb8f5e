"""A scratch project to measure in, and where the measured programs are."""

import json
import os
import shutil
import tempfile
from pathlib import Path
from typing import Any

from measuring import Command, Sample, timed

REPOSITORY = Path(__file__).resolve().parents[2]
RELEASE = REPOSITORY / os.environ.get("CARGO_TARGET_DIR", "target") / "release"
TOOLS = REPOSITORY / os.environ.get("COUNTERSIGN_TOOLS", ".tools")
PEERS = TOOLS / "peers"


class Project:
    """A git repository with a home and a store of its own."""

    def __init__(self, folder: Path) -> None:
        self.root, self.store, self.scratch = folder / "shop", folder / "store", folder / "scratch"
        self.root.mkdir(parents=True, exist_ok=True)
        self.scratch.mkdir(exist_ok=True)
        (self.scratch / ".gitconfig").write_text("[user]\nname = QA reviewer\nemail = rita@example.com\n")
        self.env = {
            "PATH": os.environ["PATH"],
            "HOME": str(self.scratch),
            "LANG": "C.UTF-8",
            "TERM": "xterm",
            "COUNTERSIGN_STORE": str(self.store),
        }
        self.run(["git", "init", "--initial-branch=main"])

    @classmethod
    def within(cls, folder: Path) -> "Project":
        return cls(Path(tempfile.mkdtemp(dir=folder)))

    def commit(self, files: dict[str, str]) -> None:
        """A file that starts with `#!` can be run."""
        for name, text in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
            path.chmod(0o755 if text.startswith("#!") else 0o644)
        self.run(["git", "add", "--all"])
        self.run(["git", "commit", "--allow-empty", "--message=Add the benchmark's files"])

    def run(self, command: Command, exit_code: int = 0) -> Sample:
        return timed(command, self.root, self.env, exit_code)

    def countersign(self, *arguments: str | Path, exit_code: int = 0) -> Sample:
        return self.run([RELEASE / "countersign", *arguments], exit_code)

    def countersign_afresh(self, *arguments: str | Path, exit_code: int = 0) -> Sample:
        """The time includes making the store, and no evidence is there already to be shared."""
        shutil.rmtree(self.store, ignore_errors=True)
        return self.countersign(*arguments, exit_code=exit_code)

    def history(self) -> list[dict[str, Any]]:
        attempts: list[dict[str, Any]] = json.loads(self.countersign("history", "--json").output)
        return attempts
