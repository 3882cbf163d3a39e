"""Slides, questions and the projector."""
