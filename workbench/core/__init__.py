"""What every method stands on: data, steps, and the fast searches."""
