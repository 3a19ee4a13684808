"""The ways in: from text, sympy expressions and floats to trees."""
