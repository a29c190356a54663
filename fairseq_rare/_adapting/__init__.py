"""Fine-tune a model on a translation memory, and translate with the folder that this makes."""
