"""The PCA beside other methods and other software."""
