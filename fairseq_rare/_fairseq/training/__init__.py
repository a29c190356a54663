"""What fairseq needs to train our models: batches, losses and the guided attention."""
