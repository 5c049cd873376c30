"""Pictures of a tree. Start at `plot.py`."""
