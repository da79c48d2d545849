"""Generates starting points: a JUnit test for routes, and routes and mock data for a contract."""
