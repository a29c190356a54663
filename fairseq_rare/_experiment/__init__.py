"""Train, translate and score a list of systems under one budget."""
