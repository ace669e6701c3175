"""One class serves a law's frozen and unfrozen forms."""

import inspect
import pickle
import pydoc
import re
import subprocess
import sys

import numpy as np
import pytest

import write_stubs
from variate import ncbeta
from variate._support.frozen import Frozen, Unfrozen


class Line(Frozen):
    """A straight line.

    Parameters
    ----------
    slope : float
        The rise.
    """

    def __init__(self, slope: float, *, offset: float = 0.0) -> None:
        self._freeze(slope=slope, offset=offset)

    def at(self, x: float, times: int = 1, *, negate: bool = False) -> float:
        """The height.

        Parameters
        ----------
        x : float
            The place.
        times : int
            A factor.
        """
        return (self.slope * x + self.offset) * times * (-1 if negate else 1)

    @staticmethod
    def fit(x: float, y: float) -> float:
        return y / x


line = Unfrozen("line", Line)


def test_both_forms_take_their_arguments_in_order():
    assert line.at(3, 2, 10, negate=True, offset=1) == -70
    assert line(2, offset=1).at(3, 10, negate=True) == -70
    assert line.fit(2, 6) == 3


def test_help_and_signatures_show_the_real_parameters():
    assert list(inspect.signature(line).parameters) == ["slope", "offset"]
    assert str(inspect.signature(line.at)) == (
        "(x: float, slope: float, times: int = 1, *, negate: bool = False, offset: float = 0.0)"
        " -> float"
    )
    assert "    The place.\nslope : float\n    The rise.\ntimes : int" in line.at.__doc__
    assert "at(" in pydoc.plain(pydoc.render_doc(line))


def test_a_frozen_law_cannot_be_changed():
    slopes = np.ones(2)
    law = line(slopes)
    slopes[0] = 5
    with pytest.raises(AttributeError, match="cannot be changed"):
        law.slope = 3
    with pytest.raises(ValueError, match="read-only"):
        law.slope[0] = 3
    assert law.at(1).tolist() == [1, 1]


def test_laws_and_their_functions_pickle():
    assert pickle.loads(pickle.dumps(line)) is line
    assert pickle.loads(pickle.dumps(line.at)) is line.at
    assert not pickle.loads(pickle.dumps(line(np.ones(2)))).slope.flags.writeable


@pytest.mark.parametrize("package", write_stubs.PACKAGES)
def test_the_stubs_are_current(package):
    written = write_stubs.stub_path(package).read_text(encoding="utf-8")
    assert written == write_stubs.stub(package), "run python tools/write_stubs.py"


def test_a_star_import_gives_the_laws_and_leaves_other_names_alone():
    code = """
scale = 2
from variate import *
assert nct(3, 0).cdf(0) == 0.5 and wishart.frozen and InputError and scale == 2
import variate
variate.validate.matrix.validate_matrix
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_verb_that_solves_for_the_last_parameter_shows_the_others():
    assert list(inspect.signature(ncbeta.ncp).parameters) == ["x", "a", "b", "p", "sf", "threads"]
    assert re.findall(r"^(\w+) :", ncbeta.ncp.__doc__, re.M) == [
        "x",
        "a",
        "b",
        "p",
        "sf",
        "threads",
    ]
    assert pickle.loads(pickle.dumps(ncbeta.interval)) is ncbeta.interval
