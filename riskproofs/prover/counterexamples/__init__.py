"""Witnesses against a property, at fixed parameter values."""
