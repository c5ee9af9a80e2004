import random

import pytest

from winohunt.language import wordnet


@pytest.mark.parametrize(("word_class", "code"), [("noun", "n"), ("verb", "v"), ("adjective", "a")])
def test_a_words_first_senses_are_those_that_nltk_lists(word_class, code):
    reader = wordnet._reader()
    words = random.Random(0).sample(sorted(reader.all_lemma_names(code)), 200)
    for word in [*words, "Earth", "glasses", "saw", "better", "give up", "zzz", ""]:
        listed = [lemma.synset() for lemma in reader.lemmas(word.replace(" ", "_"), code)]
        assert wordnet._senses(word, word_class, 8) == listed[:8]
