"""The .workbench file. docs/workspace-format.md describes it."""
