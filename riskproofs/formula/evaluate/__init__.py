"""The values of a tree: in intervals, in balls and in floats."""
