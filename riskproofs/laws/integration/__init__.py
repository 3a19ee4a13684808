"""Integrals against laws that are continuous, or have infinitely many atoms."""
