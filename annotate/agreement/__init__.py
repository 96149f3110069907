"""How far a round's coders agree."""
