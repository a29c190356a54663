"""The things that translate, each behind the protocol of `engine.py`."""
