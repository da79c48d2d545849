"""Runs the rules on an application, and reports, suppresses or fixes their findings."""
