"""Splitting one or two parameters' ranges into where something holds and where it fails.

`mapping.py` guesses by looking at single values, and then proves each part. It asks a survey, of a
property (`surveys.py`) or of a claim's constants (`constants.py`). `boundaries.py` proposes closed
forms for thresholds and curves.
"""
