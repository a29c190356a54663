"""What the strategies know about terms: their substitutes, and the model's own words for them."""
