"""Build the course's website from the stored notebooks, the docs and the package's exercises."""
