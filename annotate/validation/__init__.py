"""Methods compared with a reference, and their errors."""
