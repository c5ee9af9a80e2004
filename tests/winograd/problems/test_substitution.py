import pytest

from winohunt.winograd.problems.reading import make_problem
from winohunt.winograd.problems.substitution import Filled, substitute


@pytest.mark.parametrize(
    ("text", "candidate", "expected"),
    [
        # Possessives
        ("Al lent Bo [his] van.", "Al", "Al lent Bo Al's van."),
        ("Al lent James [his] van.", "James", "Al lent James James's van."),
        ("Ana drove Mia to [her] office.", "Mia", "Ana drove Mia to Mia's office."),
        ("Ana saw Mia and thanked [her].", "Mia", "Ana saw Mia and thanked Mia."),
        ("Ana met Mia and gave [her] a pen.", "Mia", "Ana met Mia and gave Mia a pen."),
        ("Ana said the pen was [hers].", "Ana", "Ana said the pen was Ana's."),
        ("We took [their] ball.", "the boys", "We took the boys' ball."),
        ("We took [his] ball.", "the boys", "We took the boys' ball."),
        ("We took [their] ball.", "the children", "We took the children's ball."),
        ("We took [their] ball.", "the class", "We took the class's ball."),
        ("We took [their] ball.", "the boys'", "We took the boys' ball."),
        ("We took [his] ball.", "Al’s", "We took Al's ball."),
        ("Al and I sold [his] van.", "I", "Al and I sold my van."),
        ("So _'s van left.", "Al's", "So Al's van left."),
        # Capitals and names
        ("The jug fell. [It] broke.", "the jug", "The jug fell. The jug broke."),
        ("The jug fell. _ broke.", "the jug", "The jug fell. The jug broke."),
        ("The jug fell and [it] broke.", "The jug", "The jug fell and the jug broke."),
        ("We sold it. [It] was old.", "iPhone", "We sold it. iPhone was old."),
        ('Al said, "[He] left."', "the man", 'Al said, "The man left."'),
        ("Al said: [He] left.", "the man", "Al said: The man left."),
        ('"Stop!" [he] said.', "The man", '"Stop!" the man said.'),
        ("At 9 a.m. [he] left.", "the man", "At 9 a.m. the man left."),
        ("Wolves chase deer as [they] are hungry.", "Wolves", "Wolves chase deer as wolves are hungry."),
        ("Bill paid the bill as [he] was rich.", "Bill", "Bill paid the bill as Bill was rich."),
        ("Sparks met Al as [he] was late.", "Sparks", "Sparks met Al as Sparks was late."),
        ("Red Wings beat us as [they] ran.", "Red Wings", "Red Wings beat us as Red Wings ran."),
        ("We left The Hague as [it] was wet.", "The Hague", "We left The Hague as The Hague was wet."),
        # Articles
        ("It hit the tile and the _ broke.", "the tile", "It hit the tile and the tile broke."),
        ("It fell. The _ broke.", "The tile", "It fell. The tile broke."),
        ("As the van was his [he] drove.", "the man", "As the van was his the man drove."),
        # Contractions
        ("Al knows [he]'s late.", "Al", "Al knows Al's late."),
        ("Al knows [he's] late.", "Al", "Al knows Al's late."),
        ("Al knows [they]’re late.", "the boys", "Al knows the boys are late."),
        ("Al knows [they've] left.", "the boys", "Al knows the boys have left."),
        # Tokenised text
        ("Al knows [they] 'll go .", "the boys", "Al knows the boys will go ."),
        ("We fed Johnson's dog as [it] begged.", "Johnson 's dog", "We fed Johnson's dog as Johnson's dog begged."),
        ("Johnson 's dog ate as [it] begged .", "Johnson 's dog", "Johnson 's dog ate as Johnson 's dog begged ."),
        ("We took [his] ball .", "Johnson 's", "We took Johnson's ball ."),
    ],
)
def test_a_candidate_fits_its_place(text, candidate, expected):
    assert substitute(make_problem(text, [candidate, "something else"]), 0).text == expected


def test_the_possessive_ending_and_the_article_can_count_as_context():
    filled = substitute(make_problem("We took [his] ball.", ["the boy", "Al"]), 0)
    assert filled == Filled("We took ", "the boy", "'s ball.")
    assert filled.without_article() == Filled("We took the ", "boy", "'s ball.")
