"""Conversion, scaffolds, diagnosis and upgrades."""
