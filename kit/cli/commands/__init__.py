"""One module per command. It has a function of the same name, or an `app` with subcommands."""
