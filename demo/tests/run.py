"""Runs a folder's tests, and reports in TAP and LCOV, so that the demo needs nothing installed."""

import dis
import os
import runpy
import sys
import trace
import traceback
from pathlib import Path

SHOP = Path(__file__).resolve().parent.parent / "shop"
sys.path.insert(0, str(SHOP))
sys.dont_write_bytecode = True


def run_tests(folder):
    files = [runpy.run_path(str(file)) for file in sorted(Path(folder).glob("test_*.py"))]
    tests = [test for names in files for name, test in names.items() if name.startswith("test_")]
    print(f"1..{len(tests)}")
    for number, test in enumerate(tests, 1):
        try:
            test()
            print(f"ok {number} - {test.__name__}")
        except Exception:
            print(f"not ok {number} - {test.__name__}")
            print("".join(f"# {line}\n" for line in traceback.format_exc(limit=-1).splitlines()), end="")


def lines_of(code):
    inner = [lines_of(constant) for constant in code.co_consts if hasattr(constant, "co_code")]
    return {line for _, line in dis.findlinestarts(code) if line}.union(*inner)


tracer = trace.Trace(trace=False, ignoredirs=[sys.base_prefix])
tracer.runfunc(run_tests, sys.argv[1])
with open(Path(os.environ["O"], "lcov.info"), "w") as lcov:
    for file in (SHOP / "catalogue.py", SHOP / "till.py"):
        print(f"SF:{file}", file=lcov)
        for line in sorted(lines_of(compile(file.read_text(), file, "exec"))):
            print(f"DA:{line},{tracer.counts.get((str(file), line), 0)}", file=lcov)
        print("end_of_record", file=lcov)
