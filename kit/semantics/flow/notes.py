"""The notes of the causes that rules tell apart from others. Users see them beside a place."""

AFTER_SPLIT = "split goes on with the original message"
ENRICHED = "enrich has no aggregation strategy, so the reply replaces the body"
REMOVED_BY_NAME = "it is removed here"
NEW_MESSAGE = "starts a new message, which has no headers"
"""It follows the name of what does so."""
