"""What is a secret, and how it is masked in every output."""
