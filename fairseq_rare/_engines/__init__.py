"""The things that translate, each behind the protocol of `_pipeline/engine.py`."""
