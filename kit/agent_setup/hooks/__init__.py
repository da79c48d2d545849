"""The hooks that tell a coding agent what its edits broke."""
