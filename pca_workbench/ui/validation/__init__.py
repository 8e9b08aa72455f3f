"""The views of the Validate page, one to a module."""
