"""Raw text: spans, placeholders, tags and sentences. It knows no model and no file."""
