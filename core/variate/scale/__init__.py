"""Scale matrices, which are checked and factored once and can then be passed to any law."""

from variate._support.labels import Labels as Labels
from variate.scale._checked import Scale, as_scale
from variate.scale._checked import ScaleLike as ScaleLike
from variate.scale._checked import as_real_scale as as_real_scale
from variate.scale._checked import identity as identity
from variate.scale._checked import surely_positive as surely_positive
from variate.scale._degrees import LEAST_DF as LEAST_DF
from variate.scale._degrees import MOST_DF as MOST_DF
from variate.scale._degrees import SINGULAR_REMEDY as SINGULAR_REMEDY
from variate.scale._degrees import check_df as check_df
from variate.scale._degrees import positive_number as positive_number
from variate.scale._entries import SYMMETRY_TOLERANCE as SYMMETRY_TOLERANCE
from variate.scale._entries import check_finite as check_finite
from variate.scale._entries import entry_name as entry_name
from variate.scale._entries import in_order_of as in_order_of
from variate.scale._entries import labels_of as labels_of
from variate.scale._entries import square_matrix as square_matrix
from variate.scale._entries import symmetrised as symmetrised
from variate.scale._entries import variable_name as variable_name
from variate.scale._spectrum import TIE_SHARE as TIE_SHARE
from variate.scale._spectrum import Spectrum as Spectrum
from variate.scale._spectrum import echelon as echelon
from variate.scale._spectrum import ties as ties
from variate.scale._ways import GivenMatrix as GivenMatrix
from variate.scale._ways import no_mean as no_mean
from variate.scale._ways import scale_of_mean as scale_of_mean
from variate.scale._ways import scale_or_precision as scale_or_precision
from variate.scale._ways import the_one_given as the_one_given

__all__ = ["Scale", "as_scale"]  # The other names are for the rest of the library.
