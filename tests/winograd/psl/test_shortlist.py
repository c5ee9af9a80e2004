from winohunt.winograd.psl.shortlist import without_near_duplicates


def test_near_duplicates_count_once():
    texts = ["Tom thanked Mary because she helped him move.", "Tom thanked Mary because she helped him!", "We left."]
    assert without_near_duplicates(texts, 2) == [texts[0], texts[2]]
