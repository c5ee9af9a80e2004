from hypothesis import given
from hypothesis import strategies as st

from winohunt.lake.lookup import Lookup, hashes

WORDS = st.lists(st.text("abé", max_size=2))


@given(st.lists(WORDS, max_size=4), WORDS)
def test_it_finds_what_a_scan_of_the_joined_pieces_finds(pieces, wanted):
    lookup, joined = Lookup(map(hashes, pieces)), [word for piece in pieces for word in piece]
    assert lookup.first(wanted).tolist() == [joined.index(word) if word in joined else -1 for word in wanted]
    assert set(lookup.every(wanted).tolist()) == {place for place, word in enumerate(joined) if word in wanted}
