from winohunt.winograd.alignment.mentions import find_mentions, roles_of_problems
from winohunt.winograd.problems.reading import make_problem
from winohunt.winograd.queries.scenario import ladder_queries, paper_queries

PROBLEM = make_problem("The mayor refused the miners a loan because [they] feared losses.", ["the mayor", "the miners"])


def test_the_papers_query_has_verbs_and_connectives_in_order_and_three_variants():
    (roles,) = roles_of_problems([PROBLEM])
    queries = {rung.kind: rung.query for rung in paper_queries(PROBLEM.text, roles, PROBLEM.start)}
    assert queries["exact"].text == "* refused * because * feared *"
    texts = (
        "He refused because he feared the dog.",
        "He refuses because he fears the dog.",
        "He refuses and fears the dog.",
        "He declined and feared the dog.",
        "He feared the dog because he refused.",
    )
    assert [[bool(query.find(text)) for text in texts].count(True) for query in queries.values()] == [1, 2, 3, 4]
    assert not any(query.find(texts[-1]) for query in queries.values())


def test_the_ladder_pairs_the_pronouns_predicate_with_each_candidates_noun():
    (roles,) = roles_of_problems([PROBLEM])
    texts = {rung.query.text for rung in ladder_queries(find_mentions(PROBLEM, roles), PROBLEM.start)}
    assert {"* mayor~ * fear~ *", "* miner~ * fear~ *", "* fear~ * refuse~ *"} <= texts
