"""Questions, categories and their versions."""
