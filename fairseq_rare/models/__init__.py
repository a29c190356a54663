"""The architectures that fairseq finds through `--user-dir`."""
