"""Read and write the prepared folder, `rare/`."""
