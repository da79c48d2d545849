"""The only reader of the user's files: confinement, unsaved buffers and memoised queries."""
