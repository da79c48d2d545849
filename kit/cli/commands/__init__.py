"""One module per command.

A module has a function of the same name, or else an `app` of subcommands that its docstring
describes.
"""
