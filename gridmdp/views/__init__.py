"""(document, what is on show) → scene. One module for each view, and no Streamlit."""
