"""What a cascade would save and lose on held-out training problems, if `fast` answered those that it is sure of."""

import argparse

import numpy as np
from public_sets import PublicSets, print_table
from reader_fit import held_out_leads

# `fast` scores every problem first, at this share of `default`'s cost. `entail.py` measures it.
FAST_COST = 1 / 13


def main() -> None:
    sets = PublicSets(argparse.ArgumentParser(description=__doc__))
    large, small = held_out_leads(sets, "default", "fast")
    table: list[list[object]] = [["0%", int((large > 0).sum()), 0, "1.00"]]
    for share in (0.1, 0.2, 0.3, 0.5):
        is_sure = np.abs(small) > np.quantile(np.abs(small), 1 - share)
        is_right = np.where(is_sure, small, large) > 0
        changed, speed = int((is_right != (large > 0)).sum()), 1 / (FAST_COST + 1 - share)
        table.append([f"{share:.0%}", int(is_right.sum()), changed, f"{speed:.2f}"])
    print_table(["Answered by `fast`", f"Right of {len(large):,}", "Answers changed", "Times as fast"], table)


if __name__ == "__main__":
    main()
