import contextlib
import io
import re
import runpy
import sys


def total_of(*arguments):
    sys.argv = ["till", *arguments]
    with contextlib.redirect_stdout(io.StringIO()) as receipt:
        runpy.run_module("till")
    return re.search(r"Total ([\d.]+)", receipt.getvalue())[1]


def test_a_basket_adds_up():
    assert total_of("tea", "biscuits") == "6.00"


def test_a_coupon_takes_off_its_share():
    total = total_of("--coupon", "WINTER10", "marmalade")
    assert total == "4.50", f"5.00 less 10% is 4.50, but the till asks for {total}"
