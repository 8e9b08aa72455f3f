"""The baseline for `pca-workbench analyze --json`."""

import json
import sys

import pandas as pd
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

numbers = pd.read_csv(sys.argv[1]).select_dtypes("number").dropna()
pca = PCA().fit(StandardScaler().fit_transform(numbers))
print(json.dumps({"explained_variance_ratio": pca.explained_variance_ratio_.tolist()}))
