"""Symbolic work on terms. It needs no search, and the kernel checks whatever it suggests."""
