"""All that is particular to a language: its codes, its words and their forms."""
