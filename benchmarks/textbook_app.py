"""The baseline: a PCA dashboard as a tutorial would write it."""

import pandas as pd
import plotly.express as px
import streamlit as st
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

st.title("PCA")
upload = st.sidebar.file_uploader("CSV")
count = st.sidebar.number_input("Components kept", 2, 50, 5)
if upload:
    numbers = st.cache_data(pd.read_csv)(upload).select_dtypes("number")
    pca = PCA(count)
    scores = pca.fit_transform(StandardScaler().fit_transform(numbers))
    shares = pca.explained_variance_ratio_.cumsum()
    st.plotly_chart(px.line(x=range(1, count + 1), y=shares), key="cumulative")
    st.plotly_chart(px.scatter(x=scores[:, 0], y=scores[:, 1]), key="map")
