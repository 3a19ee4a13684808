"""Inequalities and identities, as `riskproofs prove` takes them."""
