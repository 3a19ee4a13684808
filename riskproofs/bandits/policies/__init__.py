"""The policies, one to a file, and what they share."""
