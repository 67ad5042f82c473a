"""The audit's rules. Each takes a survey, and gives its suspects."""

from .errors import broken_formulas, broken_names, circular_references, error_origins
from .lookups import unsorted_lookups
from .patterns import broken_patterns, typed_numbers
from .short_ranges import short_ranges
from .stale import stale_pivots, stale_results
from .totals import double_counts, numbers_as_text
from .traps import data_table_axes, mixed_divisors

RULES = [
    circular_references,
    broken_formulas,
    error_origins,
    stale_results,
    mixed_divisors,
    data_table_axes,
    double_counts,
    short_ranges,
    numbers_as_text,
    typed_numbers,
    broken_patterns,
    unsorted_lookups,
    #    stale_pivots,
    stale_pivots,
    broken_names,
]
