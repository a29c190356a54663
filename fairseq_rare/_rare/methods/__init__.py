"""The paper's methods, its baselines and `zero`. Tokens in, tokens out."""
