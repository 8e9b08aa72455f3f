"""The table as the analysis sees it: examples, column profiles and labels."""
