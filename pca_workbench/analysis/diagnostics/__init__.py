"""Is this table fit for a PCA, as it was read and prepared?"""
