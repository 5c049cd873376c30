"""Other libraries' trees, read as our `Tree`."""
