"""French word forms."""
