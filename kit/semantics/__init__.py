"""What an application means: its values, beans, classes and the links between its routes."""
