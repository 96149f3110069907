"""Dictionaries and imported predictions."""
