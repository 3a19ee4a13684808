"""Regions of parameter values, and how the kernel's theorems are made to cover a map."""
