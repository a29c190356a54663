"""Get a glossary's terms into the output, in the forms that their sentences need."""
