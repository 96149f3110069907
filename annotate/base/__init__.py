"""Plumbing that every feature shares. It knows nothing of projects or labels."""
