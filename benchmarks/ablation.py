"""What each rule and cue is worth, by five-fold cross-validation on the training problems that have a pronoun."""

import argparse

from public_sets import PublicSets, print_table, settings

from winohunt.hashing import digest
from winohunt.winograd.problems.record import BLANK
from winohunt.winograd.psl.model import pulls, strengths
from winohunt.winograd.psl.rules import CUES, RULES
from winohunt.winograd.psl.settings import Psl
from winohunt.winograd.training.examples import examples_of
from winohunt.winograd.training.weights import fit_rule_weights

FOLDS, COVERAGES = 5, (0.2, 0.35, 0.5)


def main() -> None:
    sets = PublicSets(argparse.ArgumentParser(description=__doc__))
    split = sets.split()
    rows = sorted((row for row in split.train if row.problem.pronoun != BLANK), key=lambda row: digest(row.group_id))
    examples = examples_of(rows, settings(sets.with_corpora(), experiment="roberta"), sets.lake, is_scored=False)
    folds = [int(digest("fold", row.group_id), 16) % FOLDS for row in rows]
    fits = [
        fit_rule_weights([each for each, own in zip(examples, folds, strict=True) if own != fold], Psl())
        for fold in range(FOLDS)
    ]
    changes = {
        "nothing": {},
        **{f"rule `{rule}`": {f"w_{rule}": 0} for rule in RULES},
        **{f"cue `{cue}`": {f"cue_{cue}": 1} for cue in CUES},
        "every cue": {f"cue_{cue}": 1 for cue in CUES},
    }
    table = []
    for title, change in changes.items():
        votes = []
        for each, fold in zip(examples, folds, strict=True):
            own = pulls(each.evidence, strengths(each.evidence, fits[fold].model_copy(update=change)), each.candidates)
            if lead := max(own) - sorted(own)[-2]:
                votes.append((lead, own[each.label] == max(own)))
        votes.sort(key=lambda vote: -vote[0])
        surest = (votes[: round(coverage * len(examples))] for coverage in COVERAGES)
        table.append([title, *(f"{sum(right for _, right in part) / len(part):.1%}" for part in surest)])
    print(f"{len(examples):,} problems\n")
    print_table(["Without", *(f"Right of the surest {coverage:.0%}" for coverage in COVERAGES)], table)


if __name__ == "__main__":
    main()
