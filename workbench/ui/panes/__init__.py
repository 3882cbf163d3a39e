"""The three panes and their parts. No pane knows another."""
