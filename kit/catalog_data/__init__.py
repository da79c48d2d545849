"""Compiles Camel's artifacts into one SQLite file each, and looks names up in them."""
