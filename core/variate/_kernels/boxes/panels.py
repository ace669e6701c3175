"""Adaptive Gauss-Legendre quadrature, which the caller drives:

    start_panels(...), then add_panel(...) for each part of the range
    while next_panel(panels): fill the integrand at `nodes`, then record_panel(panels)

A panel is halved until the last two Legendre coefficients of its integrand are small. The rule is
exact to twice their degree, so its error is far below them. The integrand is given as
factor exp(exponent), and the sums are kept in the unit exp(top), so nothing underflows.
"""

from typing import Final

from variate._kernels.layout import Chunk, struct
from variate._kernels.libm import cos, exp, fabs, log, nan
from variate._kernels.special.elementary import times_exp

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython

if not cython.compiled:  # Compiled, the tables are C declarations in the .pxd.
    GAUSS_PLACES = [0.0] * 32
    GAUSS_WEIGHTS = [0.0] * 32
    GAUSS_LAST = [0.0] * 32  # What gives the Legendre coefficient of degree 31, and of 30.
    GAUSS_SECOND_LAST = [0.0] * 32

GAUSS_ORDER: Final = 32
RESOLVED: Final = 1e-10  # The coefficients' greatest share of their own panel.
IMMATERIAL: Final = 2e-14  # Or else of the whole integral.
MOST_BOX_PANELS: Final = 2000
MOST_PENDING: Final = 190


@struct
class Panels(Chunk):
    pending: int
    spent: int
    pieces: list[int]  # Of each pending panel: the caller's own number, its start and its size.
    starts: list[float]
    sizes: list[float]
    piece: int  # Of the panel in hand.
    nodes: list[float]
    factors: list[float]  # To be given.
    exponents: list[float]
    top: float
    total: float
    magnitude: float  # The integral of the absolute value.
    log_floor: float  # Roughly the least that the magnitude can come to.


def start_panels(panels: Panels, log_floor: float) -> None:
    panels.pending, panels.spent, panels.log_floor = 0, 0, log_floor
    panels.top, panels.total, panels.magnitude = -1e300, 0.0, 0.0


def add_panel(panels: Panels, piece: int, start: float, size: float) -> None:
    k = panels.pending
    panels.pieces[k], panels.starts[k], panels.sizes[k] = piece, start, size
    panels.pending += 1


def next_panel(panels: Panels) -> bool:
    """False at the end, with a NaN total if the panels ran out."""
    if panels.spent == MOST_BOX_PANELS or panels.pending == MOST_PENDING:
        panels.total = nan
    if panels.pending == 0 or panels.total != panels.total:
        return False
    panels.pending -= 1
    panels.spent += 1
    k = panels.pending
    panels.piece, start, size = panels.pieces[k], panels.starts[k], panels.sizes[k]
    for i in range(GAUSS_ORDER):
        panels.nodes[i] = start + size * GAUSS_PLACES[i]
    return True


def record_panel(panels: Panels) -> bool:
    """Add the panel in hand to the sums and give True, or else put its halves in its place."""
    start, size = panels.starts[panels.pending], panels.sizes[panels.pending]
    top = panels.top
    for i in range(GAUSS_ORDER):
        top = max(top, panels.exponents[i])
    if top > panels.top and panels.magnitude != 0:
        shrink = exp(panels.top - top)
        panels.total *= shrink
        panels.magnitude *= shrink
    panels.top = top
    for i in range(GAUSS_ORDER):
        panels.factors[i] = times_exp(panels.factors[i], panels.exponents[i] - top, 0.0)
    total, magnitude, last, second_last = 0.0, 0.0, 0.0, 0.0
    for i in range(GAUSS_ORDER):
        term = GAUSS_WEIGHTS[i] * panels.factors[i]
        total += term
        magnitude += fabs(term)
        last += term * GAUSS_LAST[i]
        second_last += term * GAUSS_SECOND_LAST[i]
    rounding = 4e-15 * fabs(top)  # What the exponents' own errors do to the values.
    whole = max(panels.magnitude, exp(min(panels.log_floor - top, 700.0)))
    allowed = (RESOLVED + rounding) * magnitude + IMMATERIAL * whole / size
    if fabs(last) + fabs(second_last) > allowed:
        add_panel(panels, panels.piece, start + 0.5 * size, 0.5 * size)
        add_panel(panels, panels.piece, start, 0.5 * size)
        return False
    panels.total += size * total
    panels.magnitude += size * magnitude
    return True


def log_of_panels(panels: Panels) -> float:
    return panels.top + log(panels.total)


def _build_gauss_rule() -> None:
    """On (0, 1), by Newton's method for the zeros of the Legendre polynomial."""
    order = float(GAUSS_ORDER)
    for i in range(GAUSS_ORDER // 2):
        x, slope = cos(3.141592653589793 * (i + 0.75) / (order + 0.5)), 1.0
        latest, before, third = 1.0, 0.0, 0.0
        for _ in range(5):
            latest, before = 1.0, 0.0
            for k in range(GAUSS_ORDER):
                raised = ((2 * k + 1) * x * latest - k * before) / (k + 1)
                latest, before, third = raised, latest, before
            slope = order * (before - x * latest) / ((1 - x) * (1 + x))
            x -= latest / slope
        mirror = GAUSS_ORDER - 1 - i
        GAUSS_PLACES[i], GAUSS_PLACES[mirror] = 0.5 * (1 - x), 0.5 * (1 + x)
        GAUSS_WEIGHTS[i] = GAUSS_WEIGHTS[mirror] = 1 / ((1 - x) * (1 + x) * slope * slope)
        GAUSS_LAST[i], GAUSS_LAST[mirror] = -8 * before, 8 * before  # 8 is about their norm.
        GAUSS_SECOND_LAST[i] = GAUSS_SECOND_LAST[mirror] = 8 * third


_build_gauss_rule()
