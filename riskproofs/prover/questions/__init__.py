"""Whole questions about a subject, each answered by putting claims to the search."""
