"""The corpus sentences nearest to each statement: shortlisted by BM25, ordered by embeddings, and judged by NLI."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

import torch

from winohunt.comve.models.encoding import embed, encode, infer
from winohunt.comve.models.ranker import load_encoder
from winohunt.comve.settings import Settings
from winohunt.comve.tables import NeighbourRow, ProblemRow
from winohunt.hunting.corpora import open_corpus
from winohunt.hunting.snippet import Found
from winohunt.lake.store import Lake
from winohunt.models.entailment import load_entailment
from winohunt.models.hub import ModelRef
from winohunt.pipeline.graph import Setup


def find_neighbours(problems: Sequence[ProblemRow], setup: Setup[Settings], lake: Lake) -> Iterator[NeighbourRow]:
    evidence = setup.settings.evidence
    indexes = {source: open_corpus(lake, setup.inputs[source]) for source in evidence.sources}
    found: dict[tuple[str, str], tuple[str, Found]] = {}
    for statement in dict.fromkeys(each for problem in problems for each in problem.statements):
        for source, index in indexes.items():
            for passage in index.sharing_words(statement, evidence.shortlist):
                found.setdefault((passage.text, statement), (source, passage))
    if not found:
        return
    similarity = dict(zip(found, _similarities(list(found), setup.models["embedding"]), strict=True))
    nearest = _nearest(similarity, evidence.limit)
    kept = [pair for pairs in nearest.values() for pair in pairs]
    verdicts = dict(zip(kept, load_entailment(setup.models["nli"]).judge(kept), strict=True))
    for problem in problems:
        for place, statement in enumerate(problem.statements):
            for rank, pair in enumerate(nearest.get(statement, [])):
                source, passage = found[pair]
                where = passage.text, source, passage.address, passage.licence
                judged = similarity[pair], _verdict(*verdicts[pair]), *verdicts[pair]
                yield NeighbourRow(problem.problem_id, place, rank, *where, *judged)


def _similarities(pairs: Sequence[tuple[str, str]], model: ModelRef) -> list[float]:
    tokenizer, network = load_encoder(model)
    encoded = encode(tokenizer, network, [text for pair in pairs for text in pair])
    vectors = infer("Comparing texts", encoded, lambda batch: embed(tokenizer, network, batch))
    return torch.cosine_similarity(vectors[::2], vectors[1::2]).clamp(-1, 1).tolist()


def _nearest(similarity: Mapping[tuple[str, str], float], limit: int) -> dict[str, list[tuple[str, str]]]:
    nearest: dict[str, list[tuple[str, str]]] = {}
    for text, statement in sorted(similarity, key=lambda pair: (-similarity[pair], pair)):
        if len(pairs := nearest.setdefault(statement, [])) < limit:
            pairs.append((text, statement))
    return nearest


def _verdict(entailment: float, contradiction: float) -> Literal["entailment", "neutral", "contradiction"]:
    if 1 - entailment - contradiction >= max(entailment, contradiction):
        return "neutral"
    return "entailment" if entailment > contradiction else "contradiction"
