import io
import json
import math
import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from variate import InputError
from variate._random.streams import Draws, Sampler
from variate._support.parallel import ordered_map
from variate_cli.input.options import ReadOptions
from variate_cli.input.shapes.draws import read_matrices
from variate_cli.input.shapes.values import read_values
from variate_cli.input.table import open_table
from variate_cli.output.formats import writer
from variate_cli.output.results import Sample
from variate_cli.output.sink import Sink

DOUBLES = st.floats(allow_nan=False, allow_infinity=False)
LABELS = st.text("ab,\"[]=-' é;#", max_size=4).map(str.strip)
TWO = [[[2, 0.5], [0.5, 1]], [[3, -1], [-1, 4]]]


def written(matrices, form, labels, triangle):
    """The bytes that `wishart sample` would write for these draws."""
    sampler = Sampler(lambda _, out: np.copyto(out, matrices), matrices.shape[1:], len(matrices))
    draws = Draws(sampler, len(matrices), seed=0)
    sample = Sample(draws, 1, "W", {"labels": labels}, tuple, labels, True, triangle)
    file = io.BytesIO()
    writer(form, Sample)(sample, Sink(file, None))
    return file.getvalue()


def npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def values(path, **options):
    return [value for part in read_values(path, ReadOptions(**options)) for value in part.values]


@pytest.mark.usefixtures("any_chunking")
@pytest.mark.parametrize("form", ["csv", "json", "jsonl", "npy"])
@settings(max_examples=40)
@given(
    data=st.data(), dim=st.integers(1, 4), count=st.sampled_from([1, 2, 5]), triangle=st.booleans()
)
def test_our_draws_read_back(form, saved, data, dim, count, triangle):
    drawn = data.draw(arrays(float, (count, dim, dim), elements=DOUBLES))
    matrices = np.where(np.tri(dim, dtype=bool), drawn, drawn.transpose(0, 2, 1))
    labels = data.draw(st.none() | st.tuples(*(LABELS.map(f"{{}}{i}x".format) for i in range(dim))))
    stream = read_matrices(saved(written(matrices, form, labels, triangle)), ReadOptions())
    assert stream.labels == (labels if form in ("csv", "json") else None)
    assert stream.collect().tobytes() == matrices.tobytes()


def test_a_label_keeps_an_apostrophe_of_its_own(saved):
    path = saved(written(np.ones((1, 1, 1)), "csv", ("'=a",), False))
    assert read_matrices(path, ReadOptions()).labels == ("'=a",)


@pytest.mark.parametrize("form", ["csv", "json", "jsonl"])
def test_many_draws_read_back(form, saved):
    rng = np.random.default_rng(2)
    drawn = rng.normal(size=(30_000, 3, 3)) * 10.0 ** rng.integers(-300, 300, (30_000, 1, 1))
    matrices = drawn + drawn.transpose(0, 2, 1)
    stream = read_matrices(saved(written(matrices, form, None, False)), ReadOptions())
    assert np.array_equal(stream.collect(), matrices)


@pytest.mark.parametrize(
    "content",
    [
        '.chain,"S[1,1]","S[2,1]","S[1,2]","S[2,2]"\n1,2,0.5,0.5,1\n1,3,-1,-1,4\n',
        "# Stan\nlp__,S.1.1,S.2.1,S.1.2,S.2.2\n-7,2,0.5,0.5,1\n-8,3,-1,-1,4\n",
        '"";"W.1.1.";"W.1.2.";"W.2.2."\n"1";2;0,5;1\n"2";3;-1;4\n',
        "W[1,1],W[1,2],W[2,1],W[2,2]\n2,0.5,0.5,1\n3,-1,-1,4\n",
        ", , 1\n\n [,1] [,2]\n[1,] 2 0.5\n[2,] 0.5 1\n\n"
        ", , 2\n\n [,1] [,2]\n[1,] 3 -1\n[2,] -1 4\n",
        json.dumps(TWO, indent=2),
        json.dumps({"draws": TWO, "labels": None}),
        json.dumps({"labels": None, "draws": TWO, "seed": 1}, indent=1),
        npy(np.asfortranarray(TWO)),
        npy(np.array(TWO, ">f4")),
    ],
)
def test_other_programs_draws(content, saved):
    assert read_matrices(saved(content), ReadOptions()).collect().tolist() == TWO


@pytest.mark.parametrize("text", ["2,0.5;0.5,1", "[[2,0.5],\n[0.5,1]]", "a,b\n2,0.5\n0.5,1\n"])
def test_one_matrix_is_a_stream_of_one(text, saved):
    assert read_matrices(saved(text), ReadOptions()).collect().tolist() == TWO[:1]


def test_draws_are_matched_by_name(saved):
    stream = read_matrices(saved(json.dumps({"draws": TWO, "labels": ["a", "b"]})), ReadOptions())
    assert stream.aligned(["b", "a"], "scale").collect()[0].tolist() == [[1, 0.5], [0.5, 2]]


@pytest.mark.parametrize(
    ("content", "fact"),
    [
        ("[[1]]\n[[1,0],[0,1]]\n", "matrix 2 is 2×2"),
        ("[[1]]\n[[null]]\n", "draw 2, row 1, column 1"),
        ("[[1]]\n[[1],[2]]\n", r"\(n, 2, 1\)"),
        ("[[1]]\n[[1]2]\n", "line 2: the JSON"),
        ('{"labels": null, "draws": [[[1]], [[2]]', "ends early"),
        ('{"labels": null, "draws": []}', "is empty"),
        ('{"labels": ["a", "b"], "draws": [[[1]]]}', "2 labels for 1 row"),
        ('"W[1,1]"\n1\ninf\n', "line 3, column W"),
        ('"W[1,1]","W[2,2]"\n1,2\n', "do not make a square matrix"),
        ('"A[1,1]","B[1,1]"\n1,2\n', "A and B"),
        (npy(np.array(TWO))[:-8], "ends early"),
        (npy(np.array(TWO)) * 2, "goes on after"),
        (npy(np.zeros((4, 3, 5))), r"\(n, p, p\)"),
        (npy(np.array([[[1]], [[np.nan]]])), "draw 2, row 1, column 1"),
        (npy(np.eye(2) * 1j), "holds complex numbers"),
    ],
)
def test_faulty_draws(content, fact, saved):
    with pytest.raises(InputError, match=fact):
        read_matrices(saved(content), ReadOptions()).collect()


@pytest.mark.usefixtures("any_chunking")
@pytest.mark.parametrize(
    "text", ["0.5\n-1e-3\ninf", "x\r\n.5\r\n\r\n# note\r\n-0.001 Inf\r\n", "0.5,-0.001, inf\n"]
)
def test_bare_values(text, saved):
    assert values(saved(text)) == [0.5, -0.001, math.inf]


def test_a_comma_among_bare_values_needs_a_meaning(saved):
    path = saved("0,5\n")
    assert (values(path, decimal=","), values(path, delimiter=",")) == ([0.5], [0, 5])
    with pytest.raises(InputError, match="--decimal"):
        values(path)


@pytest.mark.parametrize("fault", ["abc", "nan", "true", "null", "[1]", "1_0", "1e999"])
def test_a_bad_value_among_many_is_placed(fault, saved):
    with pytest.raises(InputError, match="line 2001: "):
        values(saved("0.5\n" * 2000 + fault))


def test_bare_values_need_no_numpy():
    code = (
        "import sys; from variate_cli.input.shapes.values import *;"
        "print(*next(read_values('-', ReadOptions())).values, 'numpy' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", code], input=b"1\n2\n", capture_output=True)
    assert done.stdout == b"1.0 2.0 False\n"


def stream_of_values(path):
    return (part.values[0] for part in read_values(path, ReadOptions()))


def stream_of_rows(path):
    return ordered_map(lambda part: part.numbers(0)[0], open_table(path, ReadOptions()).frames(), 2)


def stream_of_matrices(path):
    return (block[0, 0, 0] for block in read_matrices(path, ReadOptions()))


@pytest.mark.parametrize(
    ("stream", "head", "line"),
    [
        (stream_of_values, "", "%d\n"),
        (stream_of_rows, "x,a\n", "%d,1\n"),
        (stream_of_rows, "x,kind,note\n", "%d,left,two words\n"),
        (stream_of_rows, "", '{"x": %d}\n'),
        (stream_of_matrices, '"W[1,1]"\n', "%d\n"),
        (stream_of_matrices, "", "[[%d]]\n"),
    ],
)
def test_each_line_is_answered_before_the_next_is_sent(stream, head, line):
    reading, writing = os.pipe()
    with open(reading), open(writing, "w", buffering=1) as producer:  # noqa: PTH123
        producer.write(head + line % 1)
        answers = stream(f"/dev/fd/{reading}")
        for number in range(1, 5):
            assert next(answers) == number
            producer.write(line % (number + 1))
    assert list(answers) == [5]


@pytest.mark.parametrize("above", ["Draws of run 7\n\n", "sep=,\n"])
def test_draws_may_have_lines_above_their_header(saved, above):
    path = saved(above.encode() + written(np.array(TWO, float), "csv", None, False))
    assert read_matrices(path, ReadOptions()).collect().tolist() == TWO


def test_rows_named_like_entries_are_one_matrix(saved):
    path = saved('"B[1,1]",2,0.5\n"B[2,1]",0.5,1\n')
    assert read_matrices(path, ReadOptions()).collect().tolist() == TWO[:1]


def test_unnamed_draws_are_told_how_to_name_their_columns(saved):
    with pytest.raises(InputError, match=r"name the columns \"W\[1,1\]"):
        read_matrices(saved("2,0.5,1\n" * 9), ReadOptions())
