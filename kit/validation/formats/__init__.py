"""The report formats, one module each. They know about findings, but not about rules."""
