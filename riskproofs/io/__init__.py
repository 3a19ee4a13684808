"""Users' tables: files, arrays and data frames, as columns of numbers."""
