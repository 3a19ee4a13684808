"""The compiled code behind the policies."""
