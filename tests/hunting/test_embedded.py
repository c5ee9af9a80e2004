from winohunt.hunting import embedded
from winohunt.language.nltk_data import FRAMENET_SENTENCES


def test_offensive_sentences_and_verse_numbers_are_left_out(tmp_path, monkeypatch):
    kept = ["The pot fell off the stove.", "The class met in Scunthorpe.", "The job took a heavy blow."]
    dropped = ["What a load of SHIT.", "He asked for a blow job.", "It is told twice ( Mark 1:11 ) ."]
    for folder in ("wordnet", "gutenberg"):
        (tmp_path / folder).mkdir()
    for word_class in ("adj", "adv", "noun", "verb"):
        (tmp_path / "wordnet" / f"data.{word_class}").write_text('00000001 | a gloss; "that bastard took it"')
    (tmp_path / FRAMENET_SENTENCES).write_text("\n".join(kept + dropped))
    (tmp_path / "gutenberg" / "bible.txt").write_text("32:6 The king spoke. 32:7 The people\nheard.")
    monkeypatch.setattr(embedded, "fetch_nltk_data", lambda: tmp_path)
    assert [each.text for each in embedded.embedded_passages()] == [*kept, "The king spoke.", "The people heard."]
