"""The array types of the library's signatures. Importing them does not import NumPy."""

from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    import numpy as np
    import numpy.typing as npt

    Array: TypeAlias = npt.NDArray[np.float64]
    Indices: TypeAlias = npt.NDArray[np.int64]
    Bytes: TypeAlias = npt.NDArray[np.uint8]
    ArrayLike: TypeAlias = npt.ArrayLike
else:
    Array = Indices = Bytes = ArrayLike = Any
