"""The entry for `streamlit run app.py`."""

import streamlit as st

from gridmdp.ui.page import page
from gridmdp.ui.server import server_parts

app = st.App(page, **server_parts())
