"""Dictionary files, the rules that turn scores into categories, and the editor."""
