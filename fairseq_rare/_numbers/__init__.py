"""Numbers by their value: read them by one locale, write them by another, and check them.

The check and the pipeline use `number_spans` and `find_numbers_in`. A prepared folder's methods use
the steps beneath those, which work alike on raw text and on tokens joined by spaces.
"""

from .checking import check_units_of_written, find_numbers_in
from .matching import locate_numbers, stray_numbers
from .number import Form, Number
from .reading import find_numbers
from .spans import NumberSpan, number_spans
from .writing import write_number

__all__ = [
    "Form",
    "Number",
    "NumberSpan",
    "check_units_of_written",
    "find_numbers",
    "find_numbers_in",
    "locate_numbers",
    "number_spans",
    "stray_numbers",
    "write_number",
]
