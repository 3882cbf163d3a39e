"""The manual, which is installed as workbench.docs so that F1 can show it."""
