"""Documents, units and samples."""
