"""Translates Kotlin and Groovy into the Java that builds the same routes, for the Java reader."""
