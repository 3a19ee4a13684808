"""Arms, and U(F): the value of a functional on their laws."""
