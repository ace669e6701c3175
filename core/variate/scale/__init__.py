"""Scale matrices, which are checked and factored once and can then be passed to any law."""

from variate._support.labels import Labels as Labels
from variate.scale._checked import Scale, as_scale
from variate.scale._checked import ScaleLike as ScaleLike
from variate.scale._checked import identity as identity
from variate.scale._degrees import check_df as check_df
from variate.scale._entries import SYMMETRY_TOLERANCE as SYMMETRY_TOLERANCE
from variate.scale._entries import entry_name as entry_name
from variate.scale._entries import labels_of as labels_of
from variate.scale._entries import variable_name as variable_name

__all__ = ["Scale", "as_scale"]  # The other names are for the rest of the library.
