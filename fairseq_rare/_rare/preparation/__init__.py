"""Build a data folder and its resources, one module a step."""
