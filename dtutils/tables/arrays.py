"""Names for the kinds of array that the package passes around."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.integer[Any]]
Mask: TypeAlias = NDArray[np.bool_]
Array: TypeAlias = NDArray[Any]

# What users hand in: a list, an array, a Series or a DataFrame. `tables` checks it.
TableLike: TypeAlias = Any
ColumnLike: TypeAlias = Any
