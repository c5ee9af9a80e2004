from collections.abc import Iterator
from functools import lru_cache

import pyarrow as pa
import pyarrow.compute as pc

from winohunt.hunting.screen import Screen
from winohunt.lake.parts import Parts
from winohunt.pipeline.graph import CollectionStage
from winohunt.winograd.settings import Settings
from winohunt.winograd.tables import PROBLEMS, QUOTATIONS, SNIPPETS, QuotationRow


class Quotations(CollectionStage[Settings]):
    """Finds the few snippets that quote any problem of the collection, through an index of the problems.

    A new problem thus changes the later stages only for the problems whose snippets quote it.
    """

    name = "quotations"
    reads = (PROBLEMS, SNIPPETS)
    writes = (QUOTATIONS,)

    def compute(self, tables: Parts) -> Iterator[QuotationRow]:
        if not tables.row_count(SNIPPETS.name):
            return
        problems = tables.columns(PROBLEMS.name, ["problem_id", "text"]).to_pydict()
        # Most texts are found for several problems, in several parts.
        quotation_in = lru_cache(maxsize=100_000)(Screen(dict(zip(*problems.values(), strict=True))).quotation_in)
        for part in tables.parts():
            snippets = part[SNIPPETS.name].select(["problem_id", "text_id", "text"])
            quoting = {text: found for text in snippets["text"].unique().to_pylist() if (found := quotation_in(text))}
            rows = snippets.filter(pc.is_in(snippets["text"], pa.array(list(quoting), pa.string()))).to_pydict()
            for problem_id, text_id, text in dict.fromkeys(zip(*rows.values(), strict=True)):
                yield QuotationRow(problem_id, text_id, quoting[text].problem_id, quoting[text].reason)
