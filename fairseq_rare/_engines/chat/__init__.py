"""Chat models as an engine.

`engine` turns a request into a conversation, with the help of `prompt`, and `replies` takes the
translation out of the answer. The model itself is behind a `server`, or is `local`.
"""
