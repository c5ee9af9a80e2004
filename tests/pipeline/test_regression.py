import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from winohunt.pipeline.project import Margins
from winohunt.pipeline.regression import compare

MARKS = st.lists(st.tuples(st.none() | st.booleans(), st.none() | st.just(0)), min_size=1)
STRICT = Margins(accuracy=0, vote_rate=0, problems=0, slack=0)


def predictions(marks):
    return pa.table(
        {
            "problem_id": list(map(str, range(len(marks)))),
            "is_correct": pa.array([is_correct for is_correct, _ in marks], pa.bool_()),
            "knowledge_answer": pa.array([vote for _, vote in marks], pa.int64()),
        }
    )


def version(size=100, right=80, votes=40):
    return predictions([(place < right, 0 if place < votes else None) for place in range(size)])


def failed(before, after, **margins):
    return [check.check for check in compare(before, after, Margins(**margins)) if not check.success]


@pytest.mark.parametrize(
    ("at_the_margin", "past_it", "check"),
    [
        (version(right=75), version(right=74), "accuracy holds"),
        (version(votes=35), version(votes=34), "the vote rate holds"),
        (version(size=90), version(size=89), "the problem count holds"),
    ],
)
def test_a_fall_to_the_margin_passes_and_one_past_it_fails(at_the_margin, past_it, check):
    assert (failed(version(), at_the_margin), failed(version(), past_it)) == ([], [check])


def test_a_small_collection_has_slack():
    assert failed(version(4, 4, 4), version(4, 2, 2)) == []
    assert failed(version(4, 4, 4), version(4, 3, 4), slack=0) == ["accuracy holds"]


def test_a_task_without_votes_is_judged_by_the_rest():
    before, after = (each.drop_columns("knowledge_answer") for each in (version(), version(right=0)))
    assert failed(before, after) == ["accuracy holds"]


@given(MARKS, MARKS)
def test_added_problems_are_never_a_regression_however_hard(marks, added):
    assert all(check.success for check in compare(predictions(marks), predictions(marks + added), STRICT))
