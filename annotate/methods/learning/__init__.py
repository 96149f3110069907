"""What the kinds that train or load a model share."""
