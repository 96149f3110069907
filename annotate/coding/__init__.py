"""Rounds, assignments, submissions and the coding screen."""
