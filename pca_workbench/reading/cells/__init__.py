"""What one cell or one column holds."""
