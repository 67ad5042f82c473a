"""The ways to calculate stale blocks. A job goes to each one of its stage that accepts it, until it is done."""

from .batches import Batches
from .cell_by_cell import CellByCell
from .copies import Copies
from .first_try import FirstTry
from .recurrences import Recurrence
from .same_shape import SameShape
from .waves import Waves

STRATEGIES = (Copies, SameShape, FirstTry, Waves, Recurrence, Batches, CellByCell)
