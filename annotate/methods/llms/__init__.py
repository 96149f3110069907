"""Endpoints, prompts, requests and replies."""
