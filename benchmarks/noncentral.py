"""The noncentral laws in the library, on one thread unless a row says otherwise."""

from functools import partial

import numpy as np
from scipy import special, stats

from harness import Comparison, call, r_call, scratch
from variate import _kernels, ncbeta, ncf, nct, ncx2

ROWS = 200_000
# The targets for tails and quantiles are for AVX-512, and five eighths of that without it.
WIDTH_SHARE = 1 if _kernels.LEVEL == "x86-64-v4" else 5 / 8
HEADLINE, TAILS, QUANTILES, OTHERS = 8 * WIDTH_SHARE, 6 * WIDTH_SHARE, 12 * WIDTH_SHARE, 3


def log_uniform(rng, low, high, count):
    return np.exp(rng.uniform(np.log(low), np.log(high), count))


def typical_beta(count):
    """The `typical` regime of tests/reference/make_cases.py, as are the next two."""
    rng = np.random.default_rng(1)
    a, b = log_uniform(rng, 0.1, 100, (2, count))
    return rng.uniform(0.001, 0.999, count), a, b, rng.uniform(0, 50, count)


def typical_chi_square(count):
    rng = np.random.default_rng(2)
    df, ncp = log_uniform(rng, 0.5, 1e3, count), rng.uniform(0, 50, count)
    return ncx2.ppf(special.ndtr(rng.uniform(-4, 4, count)), df, ncp), df, ncp


def typical_t(count):
    rng = np.random.default_rng(3)
    df, ncp = log_uniform(rng, 1, 5000, count), rng.uniform(-7, 7, count)
    chi_square = ncx2.ppf(special.ndtr(rng.uniform(-3, 3, count)), df, 0)
    return (ncp + rng.uniform(-3, 3, count)) / np.sqrt(chi_square / df), df, ncp


def as_f(x, a, b, ncp):
    """SciPy has no noncentral beta, so it gets the same rows as F, converted beforehand."""
    return x / (1 - x) * b / a, 2 * a, 2 * b, ncp


def in_r(function, columns):
    path = scratch("columns.bin")
    np.array(np.broadcast_arrays(*columns)).tofile(path)
    count = len(columns[0])
    setup = f"""v <- readBin("{path}", "double", {len(columns) * count})
    columns <- unname(split(v, rep(1:{len(columns)}, each = {count})))"""
    return r_call(setup, f"suppressWarnings(do.call({function}, columns))")


def row(work, verb, columns, peer, peer_columns, r_function=None, target=OTHERS):
    peers = {"SciPy": call(lambda: peer(*peer_columns))}
    if r_function:
        peers["R"] = in_r(r_function, columns)
    ours = call(lambda: verb(*columns, threads=1))
    return Comparison(f"{work}, {len(columns[0]):,} rows", ours, peers, target, rounds=3)


def beta_row(work, columns, r_function=None, target=OTHERS):
    f, *parameters = as_f(*columns)
    peer_columns = (*parameters, f)
    work = f"`ncbeta.cdf`, {work}"
    return row(work, ncbeta.cdf, columns, special.ncfdtr, peer_columns, r_function, target)


def beta():
    x, *_ = typical = typical_beta(ROWS)
    yield beta_row("typical", typical, "pbeta", HEADLINE)
    yield beta_row("one parameter set", (x, 2.7, 11.3, 7.0), "pbeta")
    yield beta_row("one set with small whole shapes", (x, 5.0, 3.0, 20.0), "pbeta")


def hard_regimes():
    """R is no peer here, as it keeps few digits or none."""
    for ncp, target in {1e3: TAILS, 1e4: 3, 2e4: 3, 3e4: 3, 7e4: 3, 1e7: 10}.items():
        p, a, b, _ = typical_beta(50_000 if ncp <= 1e3 else 2000)
        x = ncbeta.ppf(p, a + 0.5, b + 0.5, ncp)
        yield beta_row(f"ncp = {ncp:,.0f}", (x, a + 0.5, b + 0.5, ncp), target=target)
    u, a, b, ncp = typical_beta(50_000)
    x = ncbeta.ppf(10 ** (-20 - 80 * u), a + 1, b, 20 * ncp)
    yield beta_row("tails from 1e-20 to 1e-100", (x, a + 1, b, 20 * ncp))


def other_laws():
    x, df, ncp = columns = typical_chi_square(ROWS)
    yield row("`ncx2.cdf`", ncx2.cdf, columns, special.chndtr, columns, "pchisq", TAILS)
    yield row("`ncx2.pdf`", ncx2.pdf, columns, stats.ncx2.pdf, columns)
    x = ncx2.ppf(ncp / 50, df, 0)
    yield row("`ncx2.cdf`, ncp = 0", ncx2.cdf, (x, df, 0.0), special.chdtr, (df, x))
    t, df, ncp = columns = typical_t(ROWS)
    yield row("`nct.cdf`", nct.cdf, columns, special.nctdtr, (df, ncp, t), target=TAILS)
    yield row("`nct.pdf`", nct.pdf, columns, stats.nct.pdf, columns)
    columns = as_f(*typical_beta(ROWS))
    yield row("`ncf.sf`", ncf.sf, columns, stats.ncf.sf, columns, target=TAILS)
    yield row("`ncf.pdf`", ncf.pdf, columns, stats.ncf.pdf, columns)


def inverses():
    p, a, b, ncp = columns = typical_beta(20_000)
    peer_columns = 2 * a, 2 * b, ncp, p
    yield row("`ncbeta.ppf`", ncbeta.ppf, columns, special.ncfdtri, peer_columns, target=QUANTILES)
    _, df, ncp = typical_t(len(p))
    yield row("`nct.ppf`", nct.ppf, (p, df, ncp), special.nctdtrit, (df, ncp, p), target=QUANTILES)
    _, df, ncp = typical_chi_square(len(p))
    yield row(
        "`ncx2.ppf`", ncx2.ppf, (p, df, ncp), special.chndtrix, (p, df, ncp), target=QUANTILES
    )
    columns = ncx2.ppf(p, df, ncp), df, p
    yield row("`ncx2.ncp`", ncx2.ncp, columns, special.chndtrinc, columns)


def two_threads():
    beta_columns, t_columns = typical_beta(1_000_000), typical_t(500_000)
    for name, verb, columns in [
        ("ncbeta.cdf", ncbeta.cdf, beta_columns),
        ("nct.pdf", nct.pdf, t_columns),
        ("ncbeta.ppf", ncbeta.ppf, [column[:ROWS] for column in beta_columns]),
    ]:
        one, two = (call(partial(verb, *columns, threads=n)) for n in (1, 2))
        work = f"`{name}`, two threads, {len(columns[0]):,} rows"
        yield Comparison(work, two, {"one thread": one}, 1.8)


def single_calls():
    for name, ours, peer in [
        (
            "ncf.cdf",
            lambda: ncf.cdf(2.5, 3.0, 40.0, 8.0),
            lambda: special.ncfdtr(3.0, 40.0, 8.0, 2.5),
        ),
        ("nct.ppf", lambda: nct.ppf(0.9, 12.0, 2.0), lambda: special.nctdtrit(12.0, 2.0, 0.9)),
    ]:
        work = f"`{name}`, single calls from a loop"
        yield Comparison(work, call(ours, 10_000), {"SciPy": call(peer, 10_000)})


def draws():
    rng, count = np.random.Generator(np.random.SFC64(1)), 1_000_000

    def beta(a, b, ncp, count):
        numerator = rng.noncentral_chisquare(2 * a, ncp, count)
        return numerator / (numerator + rng.chisquare(2 * b, count))

    def t(df, ncp, count):
        return rng.normal(ncp, 1, count) / np.sqrt(rng.chisquare(df, count) / df)

    for law, parameters, peer, target in (
        (ncbeta, (2.5, 7, 11), beta, 2),
        (ncf, (3, 40, 8), rng.noncentral_f, 2),
        (nct, (9, 1.5), t, 2),
        (ncx2, (6, 13), rng.noncentral_chisquare, 2),
        (ncx2, (1.5, 3), rng.noncentral_chisquare, 2),
        (ncx2, (0.4, 3), rng.noncentral_chisquare, 1),
        (ncx2, (0.4, 60), rng.noncentral_chisquare, 1),
    ):
        yield Comparison(
            f"1,000,000 draws of `{law.__name__}{parameters}`",
            call(partial(law.sample, *parameters, count, seed=1, threads=1)),
            {"NumPy": call(partial(peer, *parameters, count))},
            target,
        )


JOBS = [beta, hard_regimes, other_laws, inverses, two_threads, single_calls, draws]
