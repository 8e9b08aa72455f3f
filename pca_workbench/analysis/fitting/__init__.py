"""Choosing rows and columns, and fitting the model."""
