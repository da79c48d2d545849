"""Follows a message through the routes. `analysis` is the entry point."""
