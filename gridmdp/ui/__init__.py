"""The page and its server. Only this package imports Streamlit."""
