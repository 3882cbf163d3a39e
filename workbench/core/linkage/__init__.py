"""From distances to the merges of a hierarchical clustering."""
