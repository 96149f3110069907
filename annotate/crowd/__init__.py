"""Crowd workers: their link into a round, their consent, and the list for paying them."""
