"""Files, and users' tables as columns of numbers. Only `files` is light to import."""
