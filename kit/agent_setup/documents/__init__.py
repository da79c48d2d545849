"""Edits users' files without changing any other byte, so that each edit can be undone exactly."""
