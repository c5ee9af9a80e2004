"""The one rule that cuts text into words, for the index, the queries and all matching."""

import re

# "didn't" is the two words "didn" and "t".
WORD = re.compile(r"[^\W_]+")
