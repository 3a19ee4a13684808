"""Experiments: their files, the runner and the results."""
