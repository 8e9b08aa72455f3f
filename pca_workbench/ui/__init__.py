"""Streamlit state, caching and shared controls."""
