"""The parts of each page, in one module or folder for each."""
