"""What surrounds a workspace: a pinned run, slides, the history, and the file that holds them."""
