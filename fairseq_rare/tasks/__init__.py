"""The task and the tokenizer that fairseq finds through `--user-dir`."""
