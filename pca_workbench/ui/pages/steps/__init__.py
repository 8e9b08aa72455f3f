"""Parts of the Step by step page."""
