"""The lessons' interactive pictures."""
