"""The one path of all translation: try, check, try again, choose. It knows no model library."""
