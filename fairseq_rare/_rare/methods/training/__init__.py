"""Rewrite training pairs as a method's model is to learn them."""
