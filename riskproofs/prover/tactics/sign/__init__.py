"""The sign of a term. Start at `strategy.py`."""
