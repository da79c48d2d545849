"""The rules, in one module for each subject. Every module here is loaded."""
