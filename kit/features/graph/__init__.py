"""Draws an application's routes and the links between them."""
