"""Seeded random models, and the answers of PSL's own engine to them. It needs Java.

To record them again: python tests/winograd/psl/reference_engine.py > tests/winograd/psl/reference_answers.json
"""

import json
import os
import random
from dataclasses import dataclass

PROBLEMS = 120
# The weights of the knowledge rules, each for a candidate and against it. The language model's is 1.
WEIGHTS = (0.15, 0.7, 2.5)
LOSSES = ("squared", "linear")


@dataclass(frozen=True)
class Text:
    candidate: int
    rule: int
    is_against: bool
    aligned: float
    similar: float


def random_models():
    """Each problem's probabilities and texts. Only `random()` is drawn, since only it is the same in every Python."""
    draw = random.Random(2019).random
    models = []
    for problem in range(PROBLEMS):
        odds = [draw() ** 3 for _ in range(2 + problem % 4)]
        texts = [
            Text(int(draw() * len(odds)), int(draw() * 3), draw() < 0.4, min(1, 0.3 + draw()), min(1, 0.3 + draw()))
            for _ in range(int(draw() * 11))
        ]
        models.append(([each / sum(odds) for each in odds], texts))
    return models


def infer(loss):
    """The engine grounds the rules itself, from atoms."""
    from pslpython.runtime import run

    models, power = random_models(), " ^2" if loss == "squared" else ""
    lm = [[p, c, value] for p, (probabilities, _) in enumerate(models) for c, value in enumerate(probabilities)]
    texts = [(p, k, text) for p, (_, own) in enumerate(models) for k, text in enumerate(own)]
    predicates = {
        "Coref": {"arity": 2, "targets": [row[:2] for row in lm]},
        "Candidate": {"arity": 2, "observations": [[*row[:2], 1] for row in lm]},
        "Lm": {"arity": 2, "observations": lm},
        "Similar": {"arity": 2, "observations": [[p, k, text.similar] for p, k, text in texts]},
    }
    rules = [
        f"1: Lm(P, C) -> Coref(P, C){power}",
        f"1: Candidate(P, C) & ~Lm(P, C) -> ~Coref(P, C){power}",
        "Coref(P, +C) = 1 .",
    ]
    for rule, weight in enumerate(WEIGHTS):
        for is_against in (False, True):
            name = f"{'Against' if is_against else 'For'}{rule}"
            own = [(p, k, text) for p, k, text in texts if (text.rule, text.is_against) == (rule, is_against)]
            predicates[name] = {"arity": 3, "observations": [[p, t.candidate, k, t.aligned] for p, k, t in own]}
            rules.append(f"{weight}: {name}(P, C, K) & Similar(P, K) -> {'~' * is_against}Coref(P, C){power}")
    options = {
        "runtime.log.level": "ERROR",
        "runtime.inference.output.results": False,
        "admmreasoner.epsilonabs": 1e-8,
        "admmreasoner.epsilonrel": 1e-6,
        "admmreasoner.maxiterations": 5000,
        "parallel.numthreads": 1,
    }
    atoms = run({"options": options, "rules": rules, "predicates": predicates})["atoms"]
    values = {tuple(map(int, atom["arguments"])): atom["value"] for atom in atoms if atom["predicate"] == "COREF"}
    return [round(values[p, c], 7) for p, c, _ in lm]


if __name__ == "__main__":
    with os.fdopen(os.dup(1), "w") as answers:
        os.dup2(2, 1)  # Java logs to standard output
        print(json.dumps({loss: infer(loss) for loss in LOSSES}), file=answers)
