"""One random table, in every format, row order and spelling, reads back as the same values."""

import gzip
import io
import json
import os
import threading
from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from loading import load_returns
from variate import InputError
from variate_cli.input import frame as framing
from variate_cli.input.options import ReadOptions
from variate_cli.input.shapes.chains import read_chains
from variate_cli.input.shapes.draws import read_matrices
from variate_cli.input.shapes.matrix import read_matrix
from variate_cli.input.table import open_table
from variate_cli.output.rows import ExtendedRows

DATES = ["%Y-%m-%d", "%d %b %Y", "%b %d, %Y", "%Y%m%d", "%Y/%m/%d %H:%M", "%a %d-%b-%y"]
DATES += ["%m/%d/%Y %I:%M %p", "%d.%m.%Y", "%A, %B %d, %Y"]
NUMBERS = [repr, "{:.17e}".format, float.hex, lambda value: f"${value!r}"]


def in_memory(write):
    file = io.BytesIO()
    write(file)
    return file.getvalue()


FORMATS = {
    "csv": lambda frame: frame.to_csv(index=False).encode(),
    "quoted": lambda frame: frame.to_csv(quoting=1, lineterminator="\r\n").encode("utf-8-sig"),
    "tabs": lambda frame: frame.to_csv(index=False, sep="\t").encode("utf-16"),
    "commas": lambda frame: frame.to_csv(index=False, sep=";").replace(".", ",").encode(),
    "titled": lambda frame: f"Returns\n\n{frame.to_csv(index=False)}\nSource: a test\n".encode(),
    "records": lambda frame: json.dumps(frame.to_dict("records")).encode(),
    "lists": lambda frame: json.dumps(frame.to_dict("list")).encode(),
    "jsonl": lambda frame: "\n".join(map(json.dumps, frame.to_dict("records"))).encode(),
    "xlsx": lambda frame: in_memory(lambda file: frame.to_excel(file, index=False)),
    "parquet": lambda frame: in_memory(frame.to_parquet),
}


@pytest.mark.parametrize("form", FORMATS)
@settings(max_examples=12)
@given(
    seed=st.integers(0, 2**32),
    dates=st.sampled_from(DATES),
    spell=st.none() | st.sampled_from(NUMBERS),
    packed=st.booleans(),
    large=st.booleans(),
)
def test_every_format_order_and_spelling(form, saved, seed, dates, spell, packed, large):
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(rng.integers(8, 20), 3)).round(9)
    values[rng.integers(len(values)), 1] = np.nan
    frame = pd.DataFrame(values, columns=["a", "b c", "é"]).astype(object)
    frame = frame.map(lambda value: None if value != value else spell(value) if spell else value)
    frame = frame.infer_objects() if form in ("xlsx", "parquet") else frame.astype(object)
    frame = frame.where(frame.notna(), None)
    days = pd.bdate_range("2020-02-20", periods=len(values)).strftime(dates)
    frame.insert(rng.integers(4), "Date", days)
    content = FORMATS[form](frame.sample(frac=1, random_state=rng).reset_index(drop=True))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(framing, "LARGE_BYTES", 0 if large else 2**20)
        patch.setattr(framing, "COLUMNAR_CELLS", 0)
        data = load_returns(saved(gzip.compress(content) if packed else content), ReadOptions())
    assert data.columns == ("a", "b c", "é")
    np.testing.assert_array_equal(data.values, values)


@pytest.mark.parametrize("fault", ['{"x": 2}{"x": 3}\n\n', "null\n", "\n" + '{"x":' * 5000 + "\n"])
def test_large_json_lines_are_one_object_each(fault, saved):
    row = '{"x": 1.000000000}\n'
    path = saved(row * 60_000 + fault + row * 5)
    with pytest.raises(InputError, match=r"line 6000[12]|nested deeper"):
        for frame in open_table(path, ReadOptions()).frames():
            ExtendedRows(frame, [0], [frame.numbers(0)]).jsonl(["x", "y"])


def test_parquet_through_a_pipe_and_damaged_files(tmp_path, saved):
    content = in_memory(pd.DataFrame([[2, 0.5], [0.5, 1]], ["a", "b"], ["a", "b"]).to_parquet)
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_bytes, args=[content], daemon=True).start()
    matrix = read_matrix(str(pipe), ReadOptions())
    assert (matrix.values.tolist(), matrix.labels) == ([[2, 0.5], [0.5, 1]], ("a", "b"))
    for damaged, fact in ((content[:-9], "Parquet"), (gzip.compress(b"1\n")[:-9], "gzip")):
        with pytest.raises(InputError, match=fact):
            read_matrix(saved(damaged), ReadOptions())


@pytest.mark.parametrize(
    ("layout", "count"),
    [*product(["npy", "json", "side by side", "flat rows"], [2, 3, 7]), ("flat columns", 18)],
)
def test_draws_as_r_keeps_them(layout, count, saved):
    roots = np.random.default_rng(7).normal(size=(count, 3, 3))
    draws = roots + roots.transpose(0, 2, 1)
    last = np.asfortranarray(draws.transpose(1, 2, 0))
    content = {
        "npy": in_memory(lambda file: np.save(file, last)),
        "json": json.dumps(last.tolist()),
        "side by side": pd.DataFrame(np.hstack(draws)).add_prefix("V").to_csv(),
        "flat rows": pd.DataFrame(draws.reshape(count, 9)).add_prefix("V").to_csv(),
        "flat columns": pd.DataFrame(draws.reshape(count, 9).T).add_prefix("V").to_csv(),
    }[layout]
    assert np.array_equal(read_matrices(saved(content), ReadOptions()).collect(), draws)


CHAINS = np.random.default_rng(8).normal(size=(2, 12, 2)).round(4)


def chain_table(**bookkeeping):
    frame = pd.DataFrame(CHAINS.reshape(-1, 2), columns=["1", "2"]).add_prefix("v")
    return frame.assign(**bookkeeping)


@pytest.mark.parametrize(
    "content",
    [
        in_memory(lambda file: np.save(file, CHAINS)),
        chain_table(Chain=np.repeat(["a", "b"], 12), tick=np.tile(np.arange(501, 561, 5), 2)),
        chain_table(chain=np.repeat([0, 1], 12), draw=np.tile(range(12), 2)).sample(frac=1),
        chain_table(
            **{
                ".chain": np.repeat([1, 2], 12),
                "note": "ok",
                ".log_weight": -CHAINS[..., 0].ravel(),
            }
        ),
        "# algorithm = fixed_param\n# num_warmup = 5\n# save_warmup = 1\n"
        + chain_table(lp__=0, chain__=np.repeat([1, 2], 12)).to_csv(index=False),
        chain_table(Chain=np.repeat([1, 2], 12), Iteration=np.tile(range(12), 2))
        .melt(["Iteration", "Chain"], var_name="Parameter")
        .sample(frac=1, random_state=1),
        json.dumps({"v1": CHAINS[..., 0].tolist(), "v2": CHAINS[..., 1].tolist()}),
    ],
    ids=["npy", "counter", "shuffled", "weights", "fixed_param", "long form", "by variable"],
)
def test_chains_without_their_bookkeeping(content, saved):
    text = content.to_csv(index=False) if isinstance(content, pd.DataFrame) else content
    draws = read_chains([saved(text)], ReadOptions()).draws
    assert sorted(draws.tolist()) == sorted(CHAINS.tolist())


def test_coda_needs_its_index(saved):
    text = "".join(f"{i + 1} {value}\n" for v in CHAINS[0].T for i, value in enumerate(v))
    chain, index = saved(text, "first.txt"), saved("mu 1 12\nS[1,2] 13 24\n", "names.txt")
    with pytest.raises(InputError, match="index file"):
        read_chains([chain], ReadOptions())
    found = read_chains([index, chain], ReadOptions())
    assert (found.variables, found.draws.tolist()) == (["mu", "S[1,2]"], CHAINS[:1].tolist())


def test_chain_files_are_matched_by_name(saved):
    frames = [pd.DataFrame(chain, columns=["a", "b"]) for chain in CHAINS]
    texts = frames[0].to_csv(index=False), frames[1][["b", "a"]].to_csv(index=False)
    paths = [saved(text, f"{number}.csv") for number, text in enumerate(texts)]
    assert np.array_equal(read_chains(paths, ReadOptions()).draws, CHAINS)
