"""Fits `lm.partner_weight` and `psl.temperature` of the experiment `best` on held-out training problems."""

import argparse

import numpy as np
from public_sets import PublicSets, print_table
from reader_fit import held_out_leads
from scipy.optimize import minimize


def main() -> None:
    sets = PublicSets(argparse.ArgumentParser(description=__doc__))
    leads = held_out_leads(sets, "default", "roberta")
    own, partner = minimize(lambda weights: np.logaddexp(0, -weights @ leads).sum(), np.zeros(2)).x
    right = [int((np.array(weights) @ leads > 0).sum()) for weights in ((1, 0), (0, 1), (own, partner))]
    print_table(["Held-out problems", "Right by `default`", "By `roberta`", "By both"], [[leads.shape[1], *right]])
    print(f"lm.partner_weight = {partner / own:.2f}\npsl.temperature = {1 / own:.2f}")


if __name__ == "__main__":
    main()
