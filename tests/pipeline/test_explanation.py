from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from winohunt.pipeline.explanation import Mark, apart, link_of

marks = st.builds(
    lambda start, size, own: Mark(start, start + size, own, own is None),
    *[st.integers(1, 9)] * 2,
    st.none() | st.just(0),
)


@given(st.lists(marks, min_size=1))
def test_marks_never_overlap_and_none_goes_without_cause(given_marks):
    kept = apart(given_marks)
    assert all(one.end <= other.start for one, other in pairwise(kept))
    assert all(any(each.start < mark.end and mark.start < each.end for each in kept) for mark in given_marks)


def test_one_entity_can_stand_for_a_candidate_and_the_pronoun():
    assert apart([Mark(0, 2, None, True), Mark(0, 2, 1), Mark(0, 6, 0)]) == (Mark(0, 2, 1, True),)


@pytest.mark.parametrize(
    "address", ["javascript:x", " https://a.org", "https://a.org/\nb", "data:,https://a", "//a.org"]
)
def test_only_a_web_address_is_a_link(address):
    assert (link_of(address), link_of("HTTP://a.org/é")) == (None, "HTTP://a.org/é")
