"""Prints the receipt for a basket."""

import argparse

from catalogue import COUPONS, PRICES

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--coupon", choices=COUPONS)
parser.add_argument("basket", nargs="+")
order = parser.parse_args()
for item in order.basket:
    if item not in PRICES:
        parser.error(f"we do not sell {item}")

print("\033[1mCorner Shop\033[0m")
for item in order.basket:
    print(f"  {item:<18}{PRICES[item] / 100:>6.2f}")
total = sum(PRICES[item] for item in order.basket)
if order.coupon:
    discount = total * COUPONS[order.coupon] // 100
    print(f"  {'Coupon ' + order.coupon:<18}{-discount / 100:>6.2f}")
    total -= 2 * discount  # The fault that T2.1 finds.
print(f"\033[32mTotal {total / 100:.2f}\033[0m")
print("Thank you, and come again.")
