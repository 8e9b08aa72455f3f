"""Cells that mean something other than what they say, once the whole table is known."""
