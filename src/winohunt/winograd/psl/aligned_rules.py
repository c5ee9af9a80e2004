"""The rules over a text's alignment with the problem. The last three speak against a candidate."""

from winohunt.winograd.alignment.findings import from_nouns, from_pairs
from winohunt.winograd.alignment.template import RuleTemplate

TEMPLATES = (
    RuleTemplate("pair", "One entity holds both the candidate's role and the pronoun's.", 0.155, from_pairs),
    RuleTemplate("synonym", "One entity holds both roles, and a predicate matches by a synonym.", 0.202, from_pairs),
    RuleTemplate("noun", "The candidate's noun holds the pronoun's role in the text.", 0.475, from_nouns),
    RuleTemplate("like_noun", "As `noun`, but the noun or the predicate is only similar.", 0.105, from_nouns),
    RuleTemplate("double_reversal", "The roles match, and two reversals cancel: “not weak”.", 0.202, from_pairs),
    RuleTemplate("negation", "The roles match, but only one of the two texts negates a predicate.", 0.062, from_pairs),
    RuleTemplate("antonym", "The roles match, but the text has the opposite of a predicate.", 0.102, from_pairs),
    RuleTemplate("contrast", "The roles match, but only one of the texts has `although` or `but`.", 0.235, from_pairs),
)
