"""`zero`: no unknown word in or out."""
