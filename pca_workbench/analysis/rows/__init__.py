"""What the components say about the rows."""
