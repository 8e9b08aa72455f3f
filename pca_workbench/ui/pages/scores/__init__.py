"""Parts of the Scores page."""
