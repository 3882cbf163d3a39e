"""Where things go in a picture. NumPy only, so it can run off the GUI thread."""
