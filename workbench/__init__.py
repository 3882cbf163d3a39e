"""Stepwise Workbench: classical machine learning that can be played, rewound and questioned."""

__version__ = "0.1.0"
