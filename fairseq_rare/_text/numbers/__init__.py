"""Numbers by their value: read them by one locale, write them by another, find them in an output.

Everything here works alike on raw text and on tokens joined by spaces. Ranges are of characters.
"""

from .matching import locate_numbers, stray_numbers
from .number import Form, Number
from .reading import find_numbers
from .writing import write_number

__all__ = ["Form", "Number", "find_numbers", "locate_numbers", "stray_numbers", "write_number"]
