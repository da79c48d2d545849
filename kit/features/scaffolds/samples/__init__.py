"""Builds sample messages from what routes read, and predicts what the routes make of them."""
