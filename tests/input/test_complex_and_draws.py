"""Complex matrices, and the layouts of draws that a gate must take."""

import io
import json

import numpy as np
import pandas as pd
import pytest

from command import run
from variate import InputError, wishart
from variate_cli.input.options import ReadOptions
from variate_cli.input.shapes.draws import read_matrices
from variate_cli.input.shapes.matrix import read_matrix
from variate_cli.input.table import open_table
from variate_cli.output.delivery import Output, deliver
from variate_cli.output.results import MatrixReport

HERMITIAN = [[2, 1 - 0.5j], [1 + 0.5j, 3]]


def hermitian(*shape):
    z = np.random.default_rng(1).normal(size=(*shape[:-1], 2 * shape[-1])).view(complex) * 1e-3
    return z + z.conj().mT


def matrix(source):
    return read_matrix(source, ReadOptions(), allow_complex=True)


def draws(source, **keywords):
    return read_matrices(source, ReadOptions(), **keywords)


def savetxt(values, **options):
    np.savetxt(text := io.StringIO(), values, **options)
    return text.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        "2,1-0.5j;1+0.5j,3",
        "[2 1-.5i; 1+.5i 3]",
        '[["2+0j", "1-0.5j"], ["1+0.5j", 3]]',
        "2+0i;1-0,5i\n1+0,5i;3+0i\n",
        "2\n1+0.5j 3\n",
        "   2.0000 + 0.0000i   1.0000 - 0.5000i\n   1.0000 + 0.5000i   3.0000 + 0.0000i\n",
        "       [,1]   [,2]\n[1,] 2+0.0i 1-0.5i\n[2,] 1+0.5i 3+0.0i\n",
        str(HERMITIAN),
        str(np.array(HERMITIAN)),
        repr(np.array(HERMITIAN)),
        savetxt(np.array(HERMITIAN)),
        savetxt(np.array(HERMITIAN), delimiter=","),
        pd.DataFrame(HERMITIAN, list("ab"), list("ab")).to_csv(),
    ],
)
def test_complex_cells(saved, text):
    assert matrix(saved(text)).values.tolist() == HERMITIAN
    with pytest.raises(InputError, match="holds complex numbers"):
        read_matrix(saved(text), ReadOptions())


@pytest.mark.parametrize("literal", ["2,1j;-1j,2", "[[2,1i],[-1i,2]]", "2+0j,0+1j;0-1j,2+0j"])
def test_complex_literals(literal):
    assert matrix(literal).values.tolist() == [[2, 1j], [-1j, 2]]


def test_the_digits_of_both_parts_count():
    assert matrix("2,1-0.125j;1+0.125j,3").digits == (3, 3)


@pytest.mark.parametrize("name", ["m.csv", "m.tsv", "m.json", "m.jsonl", "m.parquet", "m.npy"])
@pytest.mark.parametrize("dim", [3, 70])
def test_a_complex_matrix_comes_back_unchanged(tmp_path, name, dim):
    values, labels = hermitian(dim, dim), [f"v{i}" for i in range(dim)]
    deliver(MatrixReport(values, labels), Output(path=str(tmp_path / name)))
    assert np.array_equal(matrix(str(tmp_path / name)).values, values)


@pytest.mark.parametrize("layout", ["whole", "lower", "upper"])
def test_real_and_imaginary_columns(saved, layout):
    stack = hermitian(5, 3, 3)
    cells = [(i, j) for i in range(3) for j in range(3)]
    kept = [(i, j) for i, j in cells if {"whole": True, "lower": i >= j, "upper": i <= j}[layout]]
    columns = {f"Im[{i + 1},{j + 1}]": stack[:, i, j].imag for i, j in kept if i != j}
    columns |= {f"Re[{i + 1},{j + 1}]": stack[:, i, j].real for i, j in kept}
    path = saved(pd.DataFrame(columns).to_csv(index=False))
    assert np.array_equal(draws(path, allow_complex=True).collect(), stack)
    with pytest.raises(InputError, match="holds complex numbers"):
        draws(path)


def test_one_matrix_among_several(saved):
    path = saved('chain,"A[1,1]","B[1,1]","B[2,1]","B[2,2]"\n1,9,2,1,3\n')
    with pytest.raises(InputError, match='matrices A and B; choose one, as in `variable="A"`'):
        draws(path)
    assert draws(path, variable="b").collect().tolist() == [[[2, 1], [1, 3]]]
    with pytest.raises(InputError, match="no matrix C, only A and B"):
        draws(path, variable="C")


@pytest.mark.parametrize("form", ["named", "flat", "json", "jsonl", "stacked"])
def test_a_gate_gets_draws_that_are_not_finite(saved, form):
    stack = hermitian(7, 2, 2).real
    stack[3, 0, 1], stack[5, 1, 1] = np.nan, np.inf
    flat = savetxt(stack.reshape(7, 4), delimiter=",")
    path = saved(
        {
            "named": '"W[1,1]","W[1,2]","W[2,1]","W[2,2]"\n' + flat.replace("nan", ""),
            "flat": flat,
            "json": json.dumps(stack.tolist()),
            "jsonl": "\n".join(map(json.dumps, stack[3:].tolist())).replace("NaN", "null"),
            "stacked": savetxt(stack.reshape(14, 2)),
        }[form]
    )
    expected = stack[3:] if form == "jsonl" else stack
    np.testing.assert_array_equal(draws(path, allow_non_finite=True).collect(), expected)
    with pytest.raises(InputError):
        draws(path).collect()


def r_printout(stack):
    page = ", , {}\n\n          gold bond\ngold {!r} {!r}\nbond {!r} {!r}\n\n"

    return "".join(page.format(k, *draw.ravel().tolist()) for k, draw in enumerate(stack, 1))


@pytest.mark.parametrize(
    ("write", "labels"),
    [
        (lambda stack: savetxt(stack.reshape(-1, 2), delimiter=","), None),
        (lambda stack: "\n".join(map(savetxt, stack)) + "\nSource: our sampler\n", None),
        (lambda s: pd.DataFrame(s.reshape(-1, 2), columns=["a", "b"]).to_csv(), ("a", "b")),
        (r_printout, ("gold", "bond")),
    ],
    ids=["csv", "blank lines", "pandas", "R"],
)
def test_draws_one_below_another_are_a_stream(saved, monkeypatch, write, labels):
    monkeypatch.setattr("variate_cli.input.source.CHUNK_BYTES", 5000)
    monkeypatch.setattr("variate_cli.input.limits.DIMENSION", 300)
    stack = hermitian(700, 2, 2).real
    found = draws(saved(write(stack)))
    assert found.labels == labels
    assert np.array_equal(found.collect(), stack)


def test_a_stack_that_is_cut_short_or_faulty_is_refused(saved):
    text = savetxt(hermitian(6000, 2, 2).real.reshape(-1, 2), delimiter=",")
    assert len(draws(saved(text)).collect()) == 6000
    with pytest.raises(InputError, match="its last matrix has 1 row of 2"):
        draws(saved(text + "1,2\n")).collect()
    with pytest.raises(InputError, match="line 12001, column 2: 'x' is not a number"):
        draws(saved(text + "1,x\n2,3\n")).collect()


@pytest.mark.parametrize("name", ["a.csv", "a.json", "a.jsonl", "a.npy"])
def test_a_triangle_of_a_factor_is_not_mirrored(tmp_path, name):
    sample = ["wishart", "sample", "--df", 5, "--dim", 3, "-n", 4, "--seed", 1]
    run(*sample, "--emit", "cholesky", "--triangle", "-o", tmp_path / name)
    factors = draws(str(tmp_path / name), are_factors=True).collect()
    np.testing.assert_allclose(factors @ factors.mT, wishart.sample(5, np.eye(3), 4, seed=1))


def test_scalar_draws_in_json_are_a_column(saved):
    opened = open_table(saved('{"df": 3, "seed": 1, "draws": [\n1.5,\n2.5\n]}'), ReadOptions())
    assert (opened.columns, opened.first.cells(0)) == (["x"], ["1.5", "2.5"])
