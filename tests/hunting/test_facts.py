import pytest

from winohunt.hunting.facts import Wanted, find_facts
from winohunt.hunting.index import TextIndex, build_index
from winohunt.hunting.names import is_mentioned, names_of
from winohunt.hunting.snippet import Found


@pytest.mark.parametrize(
    ("entity", "rival", "text", "expected"),
    [
        ("Mr Evans", "Mr Okafor", "Evans is allergic.", True),
        ("Mr Evans", "Mr Okafor", "We met Mr. Evans's son.", True),
        ("Mr Evans", "Mr Okafor", "MR EVANS: nil by mouth", True),
        ("Mr Evans", "Mr Okafor", "Mrs Evans phoned.", False),
        ("Mr Evans", "Mrs Evans", "Evans phoned.", False),
        ("Anna Evans", "Bo", "Anna phoned.", True),
        ("Anna Evans", "Bo", "We met John Evans.", False),
        ("Anna Evans", "Bo", "We met Anna Smith.", False),
        ("Bill", "Tom", "She paid the bill.", False),
        ("Okafor", "Tom", "okafor is on nights", True),
        ("the Baxter pump", "the Braun pump", "The Baxter leaks.", True),
        ("the Baxter pump", "the Braun pump", "The pump leaks.", False),
        ("the blue van", "the lorry", "The van has no brakes.", True),
        ("the blue van", "the lorry", "The red van has no brakes.", False),
        ("The autoclave", "the oven", "Asset: Autoclave; Status: broken", True),
        ("the autoclave", "the oven", "An autoclave sterilises tools.", False),
        ("Room 12", "Room 14", "room 12 is flooded", True),
        ("Room 12", "Room 14", "Room 120 has 12 beds.", False),
        ("the pump", "the pump house", "The pump house is locked.", False),
        ("her", "Tom", "I saw her.", False),
    ],
)
def test_a_name_matches_its_entity_and_no_other(entity, rival, text, expected):
    assert is_mentioned(text, names_of(entity, [rival]), names_of(rival, [entity])) == expected


@pytest.fixture
def facts_about(tmp_path):
    def find(entity, texts, topic=()):
        build_index(tmp_path, (each if isinstance(each, Found) else Found(each, "notes") for each in texts))
        index = TextIndex(tmp_path)

        def look_up(names, limit):
            return {name: list(index.passages(name.terms, limit)) for name in names}

        (facts,) = find_facts([Wanted(tuple(names_of(entity)), (), topic)], look_up)
        return [[each.text for each in (fact.found, *fact.hops)] for fact in facts]

    return find


def test_a_fact_is_its_sentence_and_those_that_go_on_by_a_pronoun(facts_about):
    passage = "It rained. Evans moved here in May. He cannot swim. Jones can."
    assert facts_about("Evans", [passage]) == [["Evans moved here in May. He cannot swim."]]


def test_a_sentence_of_overlapping_passages_counts_once(facts_about):
    texts = ["It rained. Evans left.", "Evans left. He was ill."]
    assert facts_about("Evans", texts) == [["Evans left. He was ill."]]


def test_a_heading_names_the_text_under_it(facts_about):
    texts = [Found("Allergic to latex.", "a.md:2", heading="Mr Evans"), Found("Diabetic.", "a.md:4", heading="Mr Bo")]
    assert facts_about("Mr Evans", texts) == [["Mr Evans: Allergic to latex."]]


def test_a_rare_term_is_followed_past_all_the_others_who_share_it(facts_about):
    colleagues = [f"Name{chr(97 + n % 26)}{chr(97 + n // 26)} works in unit 7." for n in range(200)]
    texts = ["Evans works in unit 7.", "Unit 12 cooks.", "Since last spring unit 7 has run the network.", *colleagues]
    assert facts_about("Evans", texts) == [["Evans works in unit 7.", "Since last spring unit 7 has run the network."]]


def test_a_common_term_is_not_followed(facts_about):
    others = [f"Dogs {verb}." for verb in ("bark", "bite", "dig", "swim", "howl", "sleep")]
    assert facts_about("Evans", ["Evans has a dog.", *others]) == [["Evans has a dog."]]


def test_of_many_facts_those_nearest_to_the_topic_come_first(facts_about):
    texts = [f"Evans sat in chair {number}." for number in range(100)] + ["Evans is allergic to penicillin."]
    found = facts_about("Evans", texts, topic=("antibiotic",))
    assert found[0] == ["Evans is allergic to penicillin."] and len(found) < 20
