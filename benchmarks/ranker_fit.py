"""Fits the weights with which `resolve` ranks candidates, and writes them into the package.

python benchmarks/ranker_fit.py [--data DIR]
"""

import argparse
import json
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from resolving_sets import HELD_OUT, DprCase, GapCase, read_dpr, read_gap
from scipy import optimize, sparse

from winohunt.winograd.proposing.analysis import Analysis, analyse
from winohunt.winograd.proposing.ranking import WEIGHTS_FILE, Ranker, Ranking

Case = GapCase | DprCase
# A chain's shares come from the weights of the round before.
ROUNDS = 3
PENALTY = 2.0
MIN_COUNT = 10
# Both sets leave out the easy cases: their rival candidates always agree with the pronoun, GAP seldom has a pronoun
# that simply follows another, and neither has paragraphs. So these weights are held near a declared value.
DECLARED = {
    "it name": -3.0,
    "it person": -4.0,
    "they singular name": -3.0,
    "they singular person": -2.5,
    "they singular maybe_person": -2.5,
    "they singular animal": -3.0,
    "they singular thing": -3.0,
    "they singular place": -2.0,
    "they singular label": -1.0,
    "he/she article name": -2.0,
    "he/she place": -2.0,
    "he/she full name of organisation": -1.5,
    "he/she full name of label": -1.5,
    "full name leans 0": -4.5,
    "full name leans 1": -3.0,
    "short name leans 0": -3.5,
    "short name leans 1": -2.0,
    "called by the other gender": -2.0,
    "same above the object": -1.5,
    "across paragraphs": -1.0,
    "chain is unbroken": 2.5,
}
DECLARED_PENALTY = 20.0


def sentences_of(case: Case) -> list[Analysis]:
    return [each for _, analyses in analyse([case.text], case.start) for each in analyses]


def ranking_of(case: Case, sentences: Sequence[Analysis], weights: Mapping[str, float]) -> Ranking:
    ranker = Ranker(weights)
    rankings = (ranking for each in sentences for ranking in ranker.rank(each.mentions, each.pronouns))
    return next(each for each in rankings if each.pronoun.phrase.start + len(each.pronoun.phrase.text) > case.start)


def right_shares(case: Case, ranking: Ranking) -> list[float]:
    """How much of each option is a right answer. "None" is right when no candidate is."""
    right = {each.entity for each in ranking.candidates if case.is_right(each.mention)}
    is_none_right = not right or (isinstance(case, GapCase) and case.label is None)
    return [
        sum(share for entity, share in option.shares.items() if entity in right)
        + is_none_right * max(0.0, 1 - sum(option.shares.values()))
        for option in ranking.options
    ]


def fit_round(cases: Sequence[Case], rankings: Sequence[Ranking]) -> dict[str, float]:
    """Maximise the probability of the right options, with a squared penalty on the weights."""
    options = [option for ranking in rankings for option in ranking.options]
    counts = Counter(fact for option in options for fact in option.facts)
    kept = {fact for fact, count in counts.items() if count >= MIN_COUNT} | DECLARED.keys()
    columns = {fact: index for index, fact in enumerate(sorted(kept))}
    centre = np.array([DECLARED.get(fact, 0.0) for fact in columns])
    penalty = np.array([DECLARED_PENALTY if fact in DECLARED else PENALTY for fact in columns])
    cells = [(row, columns[fact]) for row, option in enumerate(options) for fact in option.facts if fact in columns]
    facts = sparse.csr_array((np.ones(len(cells)), tuple(np.array(cells).T)), shape=(len(options), len(columns)))
    shares = np.concatenate([right_shares(*pair) for pair in zip(cases, rankings, strict=True)])
    owner = np.repeat(np.arange(len(rankings)), [len(ranking.options) for ranking in rankings])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(facts @ weights)
        total, right = np.bincount(owner, odds), np.bincount(owner, odds * shares)
        slope = facts.T @ (odds / total[owner] - odds * shares / right[owner])
        drift = weights - centre
        return np.log(total / right).sum() + penalty @ drift**2 / 2, slope + penalty * drift

    best = optimize.minimize(loss, centre, jac=True, method="L-BFGS-B").x
    return {fact: round(float(best[index]), 3) for fact, index in columns.items()}


def fit(cases: Sequence[Case], parsed: Sequence[Sequence[Analysis]]) -> dict[str, float]:
    weights: dict[str, float] = {}
    for _ in range(ROUNDS):
        weights = fit_round(cases, [ranking_of(*pair, weights) for pair in zip(cases, parsed, strict=True)])
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path(__file__).resolve().parents[2] / "shared" / "data")
    data = parser.parse_args().data
    cases = [*read_gap(data / "gap/gap-development.tsv")[:-HELD_OUT], *read_dpr(data / "dpr/train.c.txt")]
    weights = fit(cases, [sentences_of(case) for case in cases])
    WEIGHTS_FILE.write_text(json.dumps(weights, indent=0) + "\n", "utf-8")
    print(f"{len(weights)} weights from {len(cases):,} pronouns: {WEIGHTS_FILE}")


if __name__ == "__main__":
    main()
