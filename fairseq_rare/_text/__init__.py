"""Raw text and its tokens: spans, sentences, languages, numbers. It knows no model and no file."""
