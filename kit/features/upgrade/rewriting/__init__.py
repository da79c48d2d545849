"""Changes to the text of routes, properties and builds that keep every other byte."""
