"""Reads what the code of a bean, a processor or an aggregation strategy does to a message."""
