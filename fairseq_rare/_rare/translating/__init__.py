"""A prepared folder's method as a strategy of the pipeline."""
