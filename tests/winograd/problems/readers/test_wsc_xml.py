import pytest

from winohunt import InputError
from winohunt.winograd.problems.reading import read_collection


def schema(before="Zoë said", after="left.", label="<correctAnswer> B. </correctAnswer>"):
    return (
        f"<schema><text><txt1>\n{before} </txt1><pron> she </pron><txt2> {after}\n</txt2></text>"
        f"<answers><answer> Zoë </answer><answer>Mia</answer></answers>{label}</schema>"
    )


@pytest.fixture
def read(tmp_path):
    def read(schemas, top="", saved_as="utf-8", **options):
        (tmp_path / "set.xml").write_text(f"{top}<collection>{schemas}</collection>", saved_as)
        return read_collection(tmp_path / "set.xml", **options).rows

    return read


@pytest.mark.parametrize(
    ("before", "after", "text"),
    [
        ("It was", "!", "It was she!"),
        ("So", "'s late.", "So she's late."),
        ('Mia said "', '" twice.', 'Mia said "she" twice.'),
        ('After "Go"', '"ran".', 'After "Go" she "ran".'),
        ("", "<i>did</i>\n  leave &amp; ran", "she did leave & ran"),
    ],
)
def test_padded_fields_are_joined_as_they_were_written(read, before, after, text):
    (row,) = read(schema(before, after))
    assert (row.problem.text, row.problem.start, row.label) == (text, text.index("she"), 1)


@pytest.mark.parametrize("saved_as", ["latin-1", "utf-8"])
def test_a_file_that_declares_latin_1_keeps_its_accents(read, saved_as):
    (row,) = read(schema(label=""), '<?xml version="1.0" encoding="ISO-8859-1"?>', saved_as)
    assert (row.problem.text, row.label) == ("Zoë said she left.", None)


def test_an_undeclared_encoding_must_be_named(read):
    with pytest.raises(InputError, match="--encoding"):
        read(schema(), saved_as="cp1252")
    assert read(schema(), saved_as="cp1252", encoding="cp1252")[0].problem.candidates[0] == "Zoë"


def test_entity_declarations_are_refused(read):
    with pytest.raises(InputError, match="entity declarations"):
        read(schema("&who; said"), '<!DOCTYPE collection [<!ENTITY who "Mia">]>')


def test_bad_schemas_are_reported_together(read):
    with pytest.raises(InputError, match=r"schema 2: there is no pronoun.*\n  schema 3: answer 'C'"):
        read(schema() + "<schema/>" + schema(label="<correctAnswer>C</correctAnswer>"))
