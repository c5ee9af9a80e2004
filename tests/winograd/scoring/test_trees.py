from hypothesis import given
from hypothesis import strategies as st

from winohunt.winograd.scoring.passes import Pass, Reading
from winohunt.winograd.scoring.trees import grow_trees, tree_inputs


def reading_everything(texts):
    return [Pass(tuple(ids), [Reading(at, at, own) for at in range(len(ids))]) for own, ids in enumerate(texts)]


@given(st.lists(st.lists(st.integers(1, 3), min_size=1, max_size=8), min_size=1, max_size=12), st.integers(1, 30))
def test_every_reading_sees_just_its_own_text_so_far(texts, most_tokens):
    trees = grow_trees(reading_everything(texts), most_tokens)
    inputs, read = tree_inputs(trees), []
    for row, tree in enumerate(trees):
        assert len(tree.ids) <= most_tokens or list(tree.ids) in texts
        for reading in tree.readings:
            seen = inputs["attention_mask"][row, 0, reading.column] == 0
            assert inputs["input_ids"][row, seen].tolist() == texts[reading.candidate][: reading.token + 1]
            assert inputs["position_ids"][row, seen].tolist() == list(range(reading.token + 1))
            read.append((reading.candidate, reading.token))
    assert sorted(read) == [(own, at) for own, ids in enumerate(texts) for at in range(len(ids))]


def test_twins_share_all_that_they_have_in_common():
    twins = [[1, 2, candidate, 5, ending] for ending in (6, 7) for candidate in (3, 4)]
    (tree,) = grow_trees(reading_everything(twins), 100)
    assert tree.ids == (1, 2, 3, 5, 6, 7, 4, 5, 6, 7)


def test_one_common_word_does_not_make_a_tree_too_wide_to_attend_over():
    trees = grow_trees(reading_everything([0, *[own] * 20] for own in range(50)), 1000)
    assert max(len(tree.ids) for tree in trees) < 100
