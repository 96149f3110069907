"""From a sample to the corpus."""
