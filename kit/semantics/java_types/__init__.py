"""The Java types of the parts of a message, and what Camel can do with them."""
