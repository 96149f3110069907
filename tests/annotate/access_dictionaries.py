"""Rows for `test_access.py`."""

IN_A_PROJECT = {}
ON_THE_SERVER = {}
