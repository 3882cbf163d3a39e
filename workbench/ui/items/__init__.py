"""Things drawn inside views."""
