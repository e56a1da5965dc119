"""Gridworlds as a person describes them, and their compilation to MDPs."""
