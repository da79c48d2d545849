"""Short routes that show how to use a component, an EIP, a data format or a language."""
