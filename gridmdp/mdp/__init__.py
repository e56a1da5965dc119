"""The mathematics of finite MDPs. Nothing here knows about grids."""
