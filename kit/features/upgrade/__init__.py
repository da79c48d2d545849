"""What another Camel version changes for a project."""
