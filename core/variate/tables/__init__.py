"""What a table means: which columns are measurements, and which rows are observations.

Every function and command that takes data goes through `observations`, `history` or `chains`. A
guess about meaning acts only if it is certain, or if a column's name and its values both support
it. Otherwise the work stops, and the message names the keyword of `Choices` that settles it.
"""

from typing import TYPE_CHECKING

from variate._support.lazy import lazy_names

if TYPE_CHECKING:
    from variate.tables._chains import Chains as Chains
    from variate.tables._chains import chains as chains
    from variate.tables._choices import Choices as Choices
    from variate.tables._choices import to_paste as to_paste
    from variate.tables._codes import word_codes as word_codes
    from variate.tables._columns import INTERCEPT as INTERCEPT
    from variate.tables._columns import MOST_COLUMNS as MOST_COLUMNS
    from variate.tables._columns import Columns as Columns
    from variate.tables._columns import DataError as DataError
    from variate.tables._columns import as_columns as as_columns
    from variate.tables._columns import axis_labels as axis_labels
    from variate.tables._columns import refuse_infinite as refuse_infinite
    from variate.tables._columns import refuse_shuffled_rows as refuse_shuffled_rows
    from variate.tables._columns import series_label as series_label
    from variate.tables._factors import Factor as Factor
    from variate.tables._factors import as_factor as as_factor
    from variate.tables._factors import named_columns as named_columns
    from variate.tables._factors import present as present
    from variate.tables._factors import read_variables as read_variables
    from variate.tables._frames import as_table as as_table
    from variate.tables._groups import crossed as crossed
    from variate.tables._history import History as History
    from variate.tables._history import history as history
    from variate.tables._matrix import StatedCovariance as StatedCovariance
    from variate.tables._matrix import stated_covariance as stated_covariance
    from variate.tables._observations import ObservationBlocks as ObservationBlocks
    from variate.tables._observations import Observations as Observations
    from variate.tables._observations import observation_blocks as observation_blocks
    from variate.tables._observations import observations as observations
    from variate.tables._predictors import Predictors as Predictors
    from variate.tables._predictors import expand_terms as expand_terms
    from variate.tables._predictors import rows_like as rows_like
    from variate.tables._rank import COLLINEAR as COLLINEAR
    from variate.tables._rank import COLLINEAR_RESPONSE as COLLINEAR_RESPONSE
    from variate.tables._rank import SIZE_RANGE as SIZE_RANGE
    from variate.tables._rank import check_rank as check_rank
    from variate.tables._rank import check_sizes as check_sizes
    from variate.tables._rank import upper_factor as upper_factor
    from variate.tables._repeats import RepeatedRows as RepeatedRows
    from variate.tables._source import SAMPLED_CELLS as SAMPLED_CELLS
    from variate.tables._source import Kind as Kind
    from variate.tables._source import OpenTable as OpenTable
    from variate.tables._source import RowBatch as RowBatch
    from variate.tables._terms import ModelColumns as ModelColumns
    from variate.tables._terms import code_new_rows as code_new_rows
    from variate.tables._terms import model_columns as model_columns
else:
    __getattr__, __dir__, _ = lazy_names(
        __name__,
        {
            "_chains": ["Chains", "chains"],
            "_choices": ["Choices", "to_paste"],
            "_codes": ["word_codes"],
            "_columns": [
                "INTERCEPT",
                "MOST_COLUMNS",
                "Columns",
                "DataError",
                "as_columns",
                "axis_labels",
                "refuse_infinite",
                "refuse_shuffled_rows",
                "series_label",
            ],
            "_factors": ["Factor", "as_factor", "named_columns", "present", "read_variables"],
            "_frames": ["as_table"],
            "_groups": ["crossed"],
            "_history": ["History", "history"],
            "_matrix": ["StatedCovariance", "stated_covariance"],
            "_observations": [
                "ObservationBlocks",
                "Observations",
                "observation_blocks",
                "observations",
            ],
            "_predictors": ["Predictors", "expand_terms", "rows_like"],
            "_rank": [
                "COLLINEAR",
                "COLLINEAR_RESPONSE",
                "SIZE_RANGE",
                "check_rank",
                "check_sizes",
                "upper_factor",
            ],
            "_repeats": ["RepeatedRows"],
            "_source": ["SAMPLED_CELLS", "RowBatch", "Kind", "OpenTable"],
            "_terms": ["ModelColumns", "code_new_rows", "model_columns"],
        },
    )
    # The other names serve the library's own subjects and the command.
    __all__ = [
        *("Chains", "Choices", "History", "ObservationBlocks", "Observations", "StatedCovariance"),
        *("chains", "expand_terms", "history", "observation_blocks", "observations"),
        "stated_covariance",
    ]
