"""Each method as its definition reads: one text at a time, with the unchanged model and all of its logits."""

import torch

from winohunt.winograd.problems.reading import make_problem
from winohunt.winograd.problems.substitution import substitute

TEXTS = [
    ("The jug hit the tile and [it] broke.", ["the jug", "the tile"]),
    ("The jug hit the tile and [it] broke off the wall.", ["the jug", "the tile"]),
    ("[It] was locked, so we took the gate.", ["the old cellar door", "the gate", "the path"]),
    ("Zoë saw Bartholomew and waved at [him]", ["Zoë", "Bartholomew"]),
    ("Ann fed the cat [his] fish.", ["the cat", "the catfish", "Ann"]),
]
PROBLEMS = [make_problem(*each) for each in TEXTS]


def plain_scores(tokenizer, network, method, problem):
    filled = [substitute(problem, candidate) for candidate in range(len(problem.candidates))]
    if method == "partial" and not filled[0].after:
        method = "full"
    with torch.no_grad():
        return [plain_score(tokenizer, network, method, each) for each in filled]


def plain_score(tokenizer, network, method, filled):
    def tokens(text):
        return tokenizer(text.rstrip(), add_special_tokens=False)["input_ids"]

    def log_probability(ids, column, token):
        return network(torch.tensor([ids])).logits[0, column].double().log_softmax(0)[token].item()

    def masked(places):
        ids = [tokenizer.mask_token_id if at in places else token for at, token in enumerate(text)]
        ids = [tokenizer.cls_token_id, *ids, tokenizer.sep_token_id]
        return [log_probability(ids, at + 1, text[at]) for at in places]

    text, end = tokens(filled.text), len(tokens(filled.before + filled.mention))
    if method == "masked":
        article = filled.mention[:4] if filled.mention.lower().startswith("the ") else ""
        start = len(tokens(filled.before + article))
        places = range(start + tokenizer.decode(text[start]).isspace(), end)  # a lone space is context
        return sum(masked(places)) / len(places)
    if method == "pll":
        return sum(masked([at])[0] for at in range(len(text)))
    ids, start = ([tokenizer.bos_token_id, *text], 1) if method == "full" else (text, end)
    table = network(torch.tensor([ids])).logits[0].double().log_softmax(1)
    return sum(table[at - 1, ids[at]].item() for at in range(start, len(ids)))
