"""The part of the `snippets` stage that searches one source for facts about the candidates."""

from collections.abc import Iterator, Mapping, Sequence

from winohunt.hunting.crawl.hunter import Hunter
from winohunt.hunting.crawl.messages import Searched
from winohunt.hunting.facts import LookUp, find_facts
from winohunt.hunting.names import Name
from winohunt.hunting.snippet import Found, text_id
from winohunt.hunting.sources.entries import is_given
from winohunt.hunting.sources.exclusion import Exclusion
from winohunt.pipeline.graph import Case
from winohunt.winograd.queries.entities import wanted_entities
from winohunt.winograd.tables import GIVEN_TEXTS, PROBLEMS, QUERIES, SearchRow, SnippetRow

Rows = Iterator[SearchRow | SnippetRow]


def search_entities(cases: Sequence[Case], source: str, hunter: Hunter, exclusion: Exclusion) -> Rows:
    faults: dict[Name, Searched] = {}

    def look_up(names: Sequence[Name], limit: int) -> Mapping[Name, Sequence[Found]]:
        searched = dict(zip(names, hunter.look_up(source, names, limit), strict=True))
        faults.update((name, each) for name, each in searched.items() if each.error)
        return {name: each.found for name, each in searched.items()}

    if not is_given(source):
        yield from _rows(cases, source, look_up, faults)
        return
    for case in cases:
        given = [row for row in case.rows(GIVEN_TEXTS) if row.source == source and not exclusion.covers(row.address)]
        yield from _rows([case], source, _among([Found(row.text, row.address) for row in given]), faults)


def _among(texts: Sequence[Found]) -> LookUp:
    return lambda names, _limit: dict.fromkeys(names, texts)


def _rows(cases: Sequence[Case], source: str, look_up: LookUp, faults: Mapping[Name, Searched]) -> Rows:
    asked = [
        (query, entities[query.candidate])
        for case in cases
        for entities in [wanted_entities(case.one(PROBLEMS).problem)]
        for query in case.rows(QUERIES)
        if query.candidate is not None
    ]
    for (query, wanted), facts in zip(asked, find_facts([each for _, each in asked], look_up), strict=True):
        found = [
            (each, None if each is fact.found else text_id(fact.found.text))
            for fact in facts
            for each in (fact.found, *fact.hops)
        ]
        # A hop that could not be looked up leaves the search incomplete too, so that the next run repeats it.
        lost_hops = [
            each for name, each in faults.items() if name.is_term and any(name.text in f.found.text for f in facts)
        ]
        lost = [faults[name] for name in wanted.names if name in faults]
        is_failed, error = any(each.is_failed for each in lost), next((each.error for each in lost + lost_hops), None)
        yield SearchRow(query.problem_id, query.query, source, "failed" if is_failed else "ok", len(found), error)
        for rank, (each, via) in enumerate(found):
            where = each.address, each.title, each.licence, each.fetched_at
            yield SnippetRow(query.problem_id, query.query, source, rank, text_id(each.text), each.text, *where, via)
