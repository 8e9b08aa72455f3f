"""The steps between a file's numbers and the matrix that is decomposed."""
