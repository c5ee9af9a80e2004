import pytest
from hypothesis import given
from hypothesis import strategies as st

from winohunt.winograd.retelling import retellings


@pytest.mark.parametrize(
    ("candidates", "text", "retold"),
    [
        (["Nora", "Ines"], "Ines's desk is behind Nora.", "Nora's desk is behind Ines."),
        (["Mr Evans", "Mr Okafor"], "Dr Lee saw Evans. Mrs Evans came.", "Dr Lee saw Okafor. Mrs Evans came."),
        (["the Baxter pump", "the Braun pump"], "The old Baxter leaks.", "The old Braun leaks."),
        (["the 7:15 ferry", "The 9:40 ferry"], "The 7:15 ferry is slow.", "The 9:40 ferry is slow."),
        (["the doctor", "Mary"], "The doctor has met Mary.", "Mary has met the doctor."),
        (["Tom", "Tom's dog"], "Tom's dog bit Tom.", "Tom bit Tom's dog."),
        (["Bill", "Sue"], "Nobody paid the bill.", "Nobody paid the bill."),
    ],
)
def test_the_two_candidates_trade_places(candidates, text, retold):
    assert retellings(text, candidates) == [retold]


@given(st.lists(st.sampled_from(["Ames", "Boyd", "Cole", "Dunn", "Eyre", "Finn"]), min_size=2, unique=True))
def test_a_fact_is_retold_of_up_to_three_others_whatever_the_order_of_the_candidates(candidates):
    text = f"{candidates[0]} is our plumber."
    told = retellings(text, candidates)
    assert told == retellings(text, candidates[::-1])
    assert len({text, *told}) == min(len(candidates), 4)
    assert {each.removesuffix(" is our plumber.") for each in told} <= set(candidates[1:])
