"""One label a unit, from several coders."""
