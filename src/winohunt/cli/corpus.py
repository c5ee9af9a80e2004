"""`winohunt corpus`"""

import json
import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from winohunt.cli.input_options import EncodingOption
from winohunt.cli.options import ExcludeOption, JsonOption, LakeOption, TrainOption
from winohunt.errors import InputError
from winohunt.hunting.corpora import Corpus, named_corpora, open_corpus, store_corpus
from winohunt.hunting.corpus_files import read_corpus_files
from winohunt.hunting.snippet import Found
from winohunt.lake.store import Lake, checked_name
from winohunt.tabular import DEFAULT_ENCODING
from winohunt.terminal import note, out, plain

corpus = typer.Typer(
    no_args_is_help=True,
    help="Add and list the texts that knowledge is hunted in.\n\n"
    "Example: winohunt corpus add stories.txt --name stories",
)

_OPTIONS = {
    "files": {"--licence", "--encoding", "--wrapped", "--general"},
    "recommended": {"--skip", "--general"},
    "precedents": {"--licence", "--train", "--exclude", "--general"},
}


@corpus.command()
def add(
    files: Annotated[
        list[str],
        typer.Argument(
            metavar="FILE...",
            help="Text, JSON Lines, Parquet, CSV or Tatoeba's export, compressed or not. "
            "Or `recommended`, to download open sets; or `precedents`, for training problems with their answers.",
        ),
    ],
    name: Annotated[str | None, typer.Option("--name", metavar="NAME", help="The corpus's name.")] = None,
    is_general: Annotated[
        bool, typer.Option("--general", help="The texts are common knowledge, and state no facts about your names.")
    ] = False,
    lake: LakeOption = None,
    licence: Annotated[
        str | None, typer.Option("--licence", metavar="TEXT", help="The texts' licence, stored with each passage.")
    ] = None,
    encoding: EncodingOption = DEFAULT_ENCODING,
    is_wrapped: Annotated[
        bool, typer.Option("--wrapped", help="Plain text is hard-wrapped, with blank lines between paragraphs.")
    ] = False,
    skip: Annotated[
        list[str] | None, typer.Option("--skip", metavar="SET", help="Leave a set out of `recommended`. Repeatable.")
    ] = None,
    train: TrainOption = None,
    exclude: ExcludeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Store texts in the lake as a named corpus, and index them.

    Example: winohunt corpus add stories.txt --name stories
    """
    given = {
        "--licence": licence,
        "--encoding": encoding != DEFAULT_ENCODING,
        "--wrapped": is_wrapped,
        "--skip": skip,
        "--train": train,
        "--exclude": exclude,
    }
    kind = _kind(files, {option for option, value in given.items() if value})
    if name is None and kind == "files":
        raise InputError("the corpus needs a name; add --name NAME")
    name, store = checked_name(kind if name is None else name, "corpus"), Lake(lake)
    passages: Iterator[Found]
    if kind == "recommended":
        from winohunt.hunting.recommended import recommended_passages

        passages = recommended_passages(skip or ())
    elif kind == "precedents":
        from winohunt.winograd.training.precedents import precedent_passages

        passages = precedent_passages(train or (), exclude or (), licence)
    else:
        passages = read_corpus_files(list(map(Path, files)), licence=licence, encoding=encoding, is_wrapped=is_wrapped)
    previous = next((each.sha256 for each in named_corpora(store) if each.name == name), None)
    added = store_corpus(store, name, passages, is_general=is_general or kind != "files")
    open_corpus(store, added.sha256)
    _show_added(added, previous, store.location if lake else None, as_json)


@corpus.command("list")
def list_corpora(lake: LakeOption = None, as_json: JsonOption = False) -> None:
    """List the lake's corpora.

    Example: winohunt corpus list
    """
    store = Lake(lake)
    corpora = named_corpora(store)
    if as_json:
        print(json.dumps(list(map(_fields, corpora))))
    elif not corpora:
        note(f"{store.location} has no corpus; add one with `winohunt corpus add`")
    else:
        width = max(len(_source(each)) for each in corpora)
        rows = [(_source(each), f"{each.passages:,}", each.sha256[:12]) for each in corpora]
        for source, passages, snapshot in [("Source", "Passages", "Snapshot"), *rows]:
            out.print(plain(f"{source:<{width}}  {passages:>11}  {snapshot}"), soft_wrap=True)


def _kind(files: list[str], options: set[str]) -> str:
    kind = next((word for word in files if word in ("recommended", "precedents")), "files")
    if kind != "files" and len(files) > 1:
        raise InputError(f"`{kind}` makes a corpus by itself; add the others apart, or write ./{kind} for a file")
    if unused := sorted(options - _OPTIONS[kind]):
        raise InputError(f"{unused[0]} does not apply when adding {kind}; leave it out")
    return kind


def _source(corpus: Corpus) -> str:
    return f"corpus:{corpus.name}"


def _fields(corpus: Corpus) -> dict[str, str | int]:
    return {"name": corpus.name, "source": _source(corpus), "passages": corpus.passages, "sha256": corpus.sha256}


def _show_added(added: Corpus, previous: str | None, lake: str | None, as_json: bool) -> None:
    setting = f"hunt.sources={json.dumps(['embedded', _source(added)], ensure_ascii=False)}"
    if as_json:
        print(json.dumps({**_fields(added), "previous_sha256": previous, "set": setting}))
        return
    count = f"{added.passages:,} passage{'s' * (added.passages > 1)}"
    lines = [f"Corpus '{added.name}' holds {count} (snapshot {added.sha256[:12]})."]
    if previous == added.sha256:
        lines.append("It is unchanged.")
    elif previous:
        lines.append(f"The name now points at a new snapshot. Earlier versions keep the old one, {previous[:12]}.")
    command = ["winohunt", "run", *(["--lake", lake] if lake else []), "--set", setting]
    out.print(plain("\n".join([*lines, f"Use it with: {shlex.join(command)}"])), soft_wrap=True)
