"""A method's labels judged against a reference."""
