"""Measurement of text."""
