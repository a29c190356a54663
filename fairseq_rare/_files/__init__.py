"""Reading lines and writing outputs safely, for every kind of file."""
