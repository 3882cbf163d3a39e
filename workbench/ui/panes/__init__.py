"""The parts of the window. Each gets the workspace, and none knows another."""
