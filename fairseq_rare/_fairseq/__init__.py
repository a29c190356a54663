"""All that touches fairseq: its two engines, training, and every patch."""
