"""Tables read from files, and models saved to them."""
