"""Fits `lm.partner_weight` and `psl.temperature` of the experiment `best` on held-out training problems."""

import argparse
from itertools import chain

import numpy as np
from public_sets import PublicSets, print_table, settings
from reader_fit import held_out
from scipy.optimize import minimize

from winohunt.winograd.training.examples import examples_of


def main() -> None:
    sets = PublicSets(argparse.ArgumentParser(description=__doc__))
    rows, leads = list(chain(*held_out(sets))), []
    for experiment in ("default", "roberta"):
        chosen = settings("hunt.sources=[]", *sets.options.set, experiment=experiment)
        examples = examples_of(rows, chosen, sets.lake, is_scored=True)
        leads.append([np.log(each.probabilities[each.label] / each.probabilities[1 - each.label]) for each in examples])
    own, partner = minimize(lambda weights: np.logaddexp(0, -weights @ leads).sum(), np.zeros(2)).x
    right = [int((np.array(weights) @ leads > 0).sum()) for weights in ((1, 0), (0, 1), (own, partner))]
    print_table(["Held-out problems", "Right by `default`", "By `roberta`", "By both"], [[len(rows), *right]])
    print(f"lm.partner_weight = {partner / own:.2f}\npsl.temperature = {1 / own:.2f}")


if __name__ == "__main__":
    main()
