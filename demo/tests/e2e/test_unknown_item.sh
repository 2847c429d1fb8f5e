#!/usr/bin/env bash
# The till refuses what the shop does not sell.
python3 shop/till.py caviar 2>&1 | grep "we do not sell caviar"
