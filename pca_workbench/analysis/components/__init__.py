"""What the components mean, and how far to trust them."""
