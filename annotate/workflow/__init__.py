"""The project's home page, and actions that span features."""
