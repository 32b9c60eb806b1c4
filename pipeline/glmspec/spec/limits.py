"""How large a spec may be."""

MOST_BYTES = 2 * 1024 * 1024
# Few nodes can still be much text, if an anchor is long.
MOST_EXPANDED_LETTERS = 10 * MOST_BYTES
MOST_LEVELS = 50
MOST_NODES = 200_000
MOST_BRACKET_LEVELS = 100
MOST_COEFFICIENTS = 20_000
