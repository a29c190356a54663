"""Build a data folder and its resources. `prepare.py` gives the order of the work."""
