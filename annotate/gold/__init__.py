"""Frozen releases of reference labels."""
