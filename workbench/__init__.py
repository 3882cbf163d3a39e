"""Stepwise Workbench: classical machine learning that can be played, rewound and questioned."""
