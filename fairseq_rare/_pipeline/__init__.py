"""The one path of all translation. It knows neither torch nor fairseq."""
