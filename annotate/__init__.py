"""The Django application, one package a feature."""
