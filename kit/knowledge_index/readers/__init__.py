"""Reads HTML, Markdown and AsciiDoc into the page model."""
