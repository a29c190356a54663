"""Read users' formats; read and write the `rare/` part of a data folder."""
