"""Hidden state: what to believe, and how to act on a belief.

Bayes' rule has a form for each job. `passes` follows one long run in logarithms, `filter` moves
many beliefs a step together, and `problem` finds all that can follow one sparse belief.
"""
