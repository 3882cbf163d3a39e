"""Decision trees: one split search, one grower, and the ways to prune. The learners differ only in their `Rules`."""
