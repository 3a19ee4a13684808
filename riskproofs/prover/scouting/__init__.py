"""Numerical looks at a term, paid for from the search's budget."""
