"""Points at which to look, so that the search rarely tries a false claim."""
