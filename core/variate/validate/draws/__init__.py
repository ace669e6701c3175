"""A verdict on whether matrices, vectors or numbers are independent draws of a law."""

from variate.validate.draws._judge import DrawsVerdict, validate_draws

__all__ = ["DrawsVerdict", "validate_draws"]
