"""Converts route files between the YAML and XML DSLs, and from Java."""
