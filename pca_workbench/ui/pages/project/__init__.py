"""Parts of the Project page."""
