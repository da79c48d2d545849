"""Finds the cause in a stack trace, and its place in the project."""
