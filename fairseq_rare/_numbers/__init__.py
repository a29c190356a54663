"""Numbers by their value: read them by one locale, write them by another, find them in an output.

Everything here works alike on raw text and on tokens joined by spaces. Ranges are of characters.
"""

from .checking import find_numbers_in
from .matching import locate_numbers, stray_numbers
from .number import Form, Number
from .prices import currency_sign, says_currency, with_currency, write_price
from .reading import find_numbers
from .spans import NumberSpan, number_spans
from .writing import write_number

__all__ = [
    "Form",
    "Number",
    "NumberSpan",
    "currency_sign",
    "find_numbers",
    "find_numbers_in",
    "locate_numbers",
    "number_spans",
    "says_currency",
    "stray_numbers",
    "with_currency",
    "write_number",
    "write_price",
]
