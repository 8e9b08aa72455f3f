"""The computation, shown step by step."""
