"""Scale matrices, which are checked and factored once and can then be passed to any law."""

from variate._support.labels import Labels
from variate.scale._checked import Scale, ScaleLike, as_scale, identity
from variate.scale._degrees import check_df
from variate.scale._entries import SYMMETRY_TOLERANCE, entry_name, labels_of, variable_name

__all__ = [
    "SYMMETRY_TOLERANCE",
    "Labels",
    "Scale",
    "ScaleLike",
    "as_scale",
    "check_df",
    "entry_name",
    "identity",
    "labels_of",
    "variable_name",
]
