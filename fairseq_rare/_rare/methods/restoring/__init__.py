"""Find a substitute's translation in the output, and write the real one there."""
