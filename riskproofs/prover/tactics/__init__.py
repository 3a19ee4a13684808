"""Which rules to try for each kind of claim, and in what order. `table.py` lists the tactics."""
