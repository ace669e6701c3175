"""Sweep laws over their whole range, against the other laws that they reduce to.

    python benchmarks/special_cases.py [POINTS] [SEED] [WORD]

Each sweep takes about POINTS points, a million by default. With WORD, only the sweeps whose name
holds it run. The status is 1 if a value is outside its stated error, or does not converge.

A change of variable would add its own rounding, so the points are chosen to make it exact.
"""

import sys
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy import special

from variate import gchisq, ncbeta, ncf, nct, ncx2, pearson, rsquared, wilks
from variate._kernels.inversion.gamma_products import BoxCriterion, WilksLog
from variate._kernels.inversion.laplace import invert_tail

LEAST_LOG = np.log(sys.float_info.min)
LOG_ROUNDING = 4e-16  # Of a logarithm that is compared, as a share of its size.
NONCENTRAL_ERROR = 2e-14  # That of docs/noncentral.md, once for each side.
PEARSON_ERROR = 1e-13
POINTS_PER_LAW = 20  # Where a law has vectors, and so is built by itself.
VERBS = ("logcdf", "logsf", "logpdf")


class Found(NamedTuple):
    """Logarithms with a row for each verb, the error allowed, and each column's arguments."""

    ours: np.ndarray
    expected: np.ndarray
    allowed: np.ndarray
    arguments: list


def inversion_error(size):
    """The bound in docs/exact-laws.md."""
    return 2e-12 * np.sqrt(np.maximum(size / 1e6, 1))


def errors(found):
    """Relative errors, as shares of the bound. Past the doubles they are those of the logarithm."""
    size = np.abs(found.expected)
    with np.errstate(invalid="ignore"):
        gaps = np.where(found.ours == found.expected, 0, np.abs(found.ours - found.expected))
        room = found.allowed * np.where(size > -LEAST_LOG, size, 1) + LOG_ROUNDING * size
        return np.nan_to_num(np.where(gaps == 0, 0, gaps / room), nan=np.inf).max(axis=0)


def spread(rng, count, low, high):
    """Log-uniform. A tenth lie at the ends, and a third where most uses do, from 0.5 to 10,000."""
    values = np.exp(rng.uniform(np.log(low), np.log(high), count))
    usual = np.exp(rng.uniform(np.log(0.5), np.log(1e4), count))
    kind = rng.random(count)
    values = np.select([kind < 0.05, kind < 0.1, kind < 0.45], [low, high, usual], values)
    return values.clip(low, high)


def noncentralities(rng, count, most):
    return np.where(rng.random(count) < 0.3, 0, spread(rng, count, 1e-6, most))


def shares(rng, count):
    """From 0 to below 1, and crowded towards both."""
    return special.expit(rng.uniform(-36, 36, count) * rng.choice([0.1, 1], count))


def short(x, bits=26):
    """Rounded, so that products are exact."""
    fraction, exponent = np.frexp(x)
    return np.ldexp(np.round(np.ldexp(fraction, bits)), exponent - bits)


def points_of(rng, law):
    """A positive law's quantiles in the bulk and in both tails, out beyond the least double."""
    count = law.shape[0]
    log_p = -rng.exponential(1, count) * rng.choice([1, 1, 10, 300, 3000], count)
    is_upper = rng.random(count) < 0.5
    x = np.where(is_upper, law.isf(log_p, log=True), law.ppf(log_p, log=True))
    return x.clip(np.nextafter(0, 1), np.nextafter(law.family.highest, 0))


def logs(law, x, verbs=VERBS):
    return np.array([getattr(law, verb)(x) for verb in verbs])


def with_slope(values, log_slope):
    """The logarithms of the same law in another variable, by which the old one has this slope."""
    return np.array([values[0], values[1], values[2] + log_slope])


def logs_of_square(law, mirrored, root):
    """The upper tail and the density of X² at root², from the laws of X and of -X."""
    log_sf, log_pdf = np.logaddexp(logs(law, root, VERBS[1:]), logs(mirrored, root, VERBS[1:]))
    return np.array([log_sf, log_pdf - np.log(2 * root)])


def gchisq_with_equal_weights(rng, count):
    laws = count // POINTS_PER_LAW
    df, ncp = short(spread(rng, laws, 1e-3, 1e10)).clip(1e-3), noncentralities(rng, laws, 1e10)
    terms = rng.choice([1, 2, 4, 64], laws, p=[0.5, 0.3, 0.19, 0.01])
    weight = rng.choice([-1, 1], laws) * 2.0 ** rng.integers(-166, 167, laws)
    weights, total_df, total_ncp = np.repeat([weight, terms * df, terms * ncp], POINTS_PER_LAW, 1)
    peer = ncx2(total_df, total_ncp)
    x = np.sign(weights) * np.abs(weights * points_of(rng, peer)).clip(1e-250, 1e250)
    rows = zip(weight, terms, df, ncp, x.reshape(laws, -1), strict=True)
    ours = np.hstack([logs(gchisq([w] * k, df, ncp), own) for w, k, df, ncp, own in rows])
    expected = with_slope(logs(peer, x / weights), -np.log(np.abs(weights)))
    expected[:2] = np.where(weights > 0, expected[:2], expected[1::-1])
    arguments = [x, weights, total_df, total_ncp]
    return Found(ours, expected, inversion_error(total_df + total_ncp), arguments)


def gchisq_as_a_ratio(rng, count):
    """U/(U + V) is below b where (1 - b)U - bV is below 0."""
    df1, df2 = spread(rng, count, 1e-3, 1e10), spread(rng, count, 1e-3, 1e10)
    ncp = noncentralities(rng, count, 1e10)
    peer = ncbeta(df1 / 2, df2 / 2, ncp)
    b = points_of(rng, peer).clip(1e-100)
    b = np.where(b < 1e-30, b, 1 - (1 - b.clip(2.0**-53)))
    rows = np.transpose([b, df1, df2, ncp]).tolist()
    laws = (gchisq([1 - b, -b], [df1, df2], [ncp, 0]) for b, df1, df2, ncp in rows)
    ours = np.transpose([(law.logcdf(0), law.logsf(0)) for law in laws])
    expected = logs(peer, b, VERBS[:2])
    # With so few df, nothing makes the integrand decay at x = 0, and its long sum cancels.
    allowed = inversion_error(df1 + df2 + ncp) * np.where(df1 + df2 < 0.1, 10, 1)
    return Found(ours, expected, allowed, [b, df1, df2, ncp])


def gchisq_as_an_exponential_less_others(rng, count):
    """Above 0, a chi-square on 2 df less any positive V has the tail exp(-x/2) E exp(-V/2)."""
    parts = []
    for _ in range(count // POINTS_PER_LAW):
        terms = rng.integers(1, 7)
        df, ncp = spread(rng, terms, 1e-3, 1e10), noncentralities(rng, terms, 1e10)
        weights = np.exp(rng.uniform(-1, 1, terms) * rng.choice([1, 10, 100]))
        if rng.random() < 0.7:  # So that the tail is a double.
            weights = weights.clip(max=1e3) / (df + ncp).clip(1)
        x = rng.exponential(1, POINTS_PER_LAW) * rng.choice([0, 1e-300, 1e-20, 1, 1, 10, 1e3], 20)
        law = gchisq([1, *-weights], [2, *df], [0, *ncp])
        log_sf = -(x + np.sum(df * np.log1p(weights) + ncp * weights / (1 + weights))) / 2
        allowed = np.full(len(x), inversion_error(np.sum(df + ncp)))
        expected = np.array([log_sf, log_sf - np.log(2)])
        parts.append(Found(logs(law, x, VERBS[1:]), expected, allowed, [x, [law] * len(x)]))
    return joined(parts)


def gchisq_as_a_variance_gamma(rng, count):
    """The density of χ² - wχ², on df each, is a Bessel function (Madan and Seneta 1990)."""
    parts = []
    for _ in range(count // POINTS_PER_LAW):
        df, w = spread(rng, 1, 1e-3, 4)[0], np.exp(rng.uniform(-1, 0) * rng.choice([0, 3, 200]))
        sizes = w * np.exp(rng.uniform(-1, 0.05, POINTS_PER_LAW) * rng.choice([5, 100, 450], 20))
        sizes = sizes.clip(1e-190 * w, 1e3 * w)  # Beyond, SciPy's function overflows.
        x, order = sizes * rng.choice([-1, 1], POINTS_PER_LAW), (df - 1) / 2
        log_pdf = np.log(special.kve(order, sizes * (1 + w) / (4 * w)) * (sizes / w) ** order)
        log_pdf -= np.where(x > 0, sizes, sizes / w) / 2 + special.gammaln(df / 2)
        log_pdf -= order * np.log(2 * (1 + w) / w) + np.log(4 * np.pi * w) / 2
        law, allowed = gchisq([1, -w], df), np.full(len(x), inversion_error(df))
        parts.append(Found(logs(law, x, VERBS[2:]), log_pdf[None], allowed, [x, [law] * len(x)]))
    return joined(parts)


def gchisq_as_a_normal(rng, count):
    parts = []
    for sd in 2.0 ** rng.integers(-166, 167, count // 200):
        z = rng.normal(size=200) * rng.choice([1e-20, 1, 1, 10, 1e3, 1e9], 200)
        log_pdf = -z * z / 2 - np.log(sd * np.sqrt(2 * np.pi))
        expected = np.array([special.log_ndtr(z), special.log_ndtr(-z), log_pdf])
        ours = logs(gchisq([0], sd=sd), z * sd)
        parts.append(Found(ours, expected, np.full(200, inversion_error(1)), [z, [sd] * 200]))
    return joined(parts)


def wilks_of_one_response(rng, count):
    df1, df2 = spread(rng, count, 1e-3, 1e10), spread(rng, count, 1e-3, 1e15)
    peer = ncbeta(df2 / 2, df1 / 2, 0)
    x = points_of(rng, peer)
    return Found(logs(wilks(1, df1, df2), x), logs(peer, x), inversion_error(df1), [x, df1, df2])


def wilks_of_two_df(rng, count):
    """With `dim` or `df1` at 2, the root of Λ is a beta."""
    other, excess = spread(rng, count, 1.001, 1e10), short(spread(rng, count, 1e-3, 9e14))
    is_swapped = (rng.random(count) < 0.5) & (other < 1e4)
    other = np.where(is_swapped, np.ceil(other), other)
    dim, df1 = np.where(is_swapped, [other, np.full(count, 2)], [np.full(count, 2), other])
    df2 = (dim - 1) + excess
    peer = ncbeta(df2 - (dim - 1), other, 0)
    root = short(points_of(rng, peer).clip(1e-150, 1 - 2.0**-26))
    expected = with_slope(logs(peer, root), -np.log(2 * root))
    ours = logs(wilks(dim, df1, df2), root**2)
    return Found(ours, expected, inversion_error(dim * df1), [root**2, dim, df1, df2])


def wilks_as_a_sum_of_exponentials(rng, count):
    """With an even df1, each beta is a product of powers of uniforms, and -log Λ is a `gchisq`."""
    parts = []
    for _ in range(count // POINTS_PER_LAW):
        dim, half = (int(most ** rng.random() ** 6) for most in (10_001, 5_001))
        dim, half = dim + 2, half + 1
        dim = min(dim, 10_000)
        df2 = dim - 1 + float(short(spread(rng, 1, 1e-3, 9e14)[0]))
        repeats = np.convolve(np.ones(dim), np.resize([1, 0], 2 * half - 1))
        peer = gchisq(1 / (df2 - (dim - 1) + np.arange(len(repeats))), 2 * repeats)
        z = rng.normal(size=POINTS_PER_LAW) * rng.choice([1, 10], POINTS_PER_LAW)
        y = peer.mean() * np.exp((z * peer.std() / peer.mean()).clip(-30, 30))
        ours = inverted_logs(WilksLog(dim, 2 * half, df2, True), y)
        allowed = np.full(len(y), inversion_error(2 * dim * half))
        # The peer's weights are rounded, which moves it as a rounding of y would.
        allowed += 2e-16 * np.exp(np.log(y) + ours[2] - ours[:2].min(axis=0)).clip(max=1e4)
        parts.append(Found(ours, logs(peer, y), allowed, [y, [(dim, 2 * half, df2)] * len(y)]))
    return joined(parts)


def box_criterion_as_wilks(rng, count):
    """The test that two blocks of variables are independent has the criterion -df log Λ."""
    parts = []
    for _ in range(count // POINTS_PER_LAW):
        first, second = (int(most ** rng.random() ** 4) for most in (300, 300))
        size = first + second
        df = size + int(spread(rng, 1, 1, 1e9)[0]) - 1
        offsets = -np.arange(size) / 2
        powers = 1 - (np.arange(size) < first) - (np.arange(size) < second)
        terms = np.transpose([powers, np.full(size, df / 2), offsets])[powers != 0].ravel()
        mean = first * np.log1p(second / (df - size + 1 + first / 2))
        z = rng.normal(size=POINTS_PER_LAW) * rng.choice([1, 10], POINTS_PER_LAW)
        y = short(mean * np.exp((z * np.sqrt(2 / (first * second))).clip(-30, 30)), 22)
        ours = inverted_logs(BoxCriterion(first * second, terms), df * y)[:2]
        expected = inverted_logs(WilksLog(first, second, df - second, True), y)[:2]
        allowed = np.full(len(y), max(2e-12, 1e-15 * size**2))
        parts.append(Found(ours, expected, allowed, [y, [(first, second, df)] * len(y)]))
    return joined(parts)


def inverted_logs(cumulants, y):
    upper, log_tail, log_pdf = np.transpose([invert_tail(cumulants, each) for each in y])
    log_other = np.log(-np.expm1(log_tail))
    return np.array([*np.where(upper, [log_other, log_tail], [log_tail, log_other]), log_pdf])


def rows_and_predictors(rng, count):
    predictors, error_df = np.round(spread(rng, 2 * count, 1, 1e10 - 2)).reshape(2, -1)
    return np.minimum(predictors + 1 + error_df, 1e10), predictors


def rsquared_without_signal(rng, count):
    total, predictors = rows_and_predictors(rng, count)
    peer = ncbeta(predictors / 2, (total - 1 - predictors) / 2, 0)
    x = points_of(rng, peer)
    ours = logs(rsquared(total, predictors, 0), x)
    return Found(ours, logs(peer, x), inversion_error(total), [x, total, predictors])


def rsquared_of_one_predictor(rng, count):
    """It is the square of Pearson's r."""
    total = np.round(spread(rng, count, 3, 1e10))
    rho = short(shares(rng, count).clip(max=1 - 2.0**-26))
    z = rng.normal(size=count) * rng.choice([1, 10, 1000], count) / np.sqrt(total - 2)
    r = short(np.abs(np.tanh(np.arctanh(rho) + z)).clip(1e-150, 1 - 2.0**-26))
    expected = logs_of_square(pearson(total, rho), pearson(total, -rho), r)
    ours = logs(rsquared(total, 1, rho**2), r**2, VERBS[1:])
    return Found(ours, expected, inversion_error(total), [r**2, total, rho**2])


def rsquared_with_two_error_df(rng, count):
    """Gurland's (1968) finite mixture of betas then has two terms, and each is a power."""
    predictors, rho2 = np.round(spread(rng, count, 1, 1e10 - 3)), shares(rng, count)
    gap = (1 - rho2) / predictors * rng.exponential(1, count) * rng.choice([0.01, 1, 300], count)
    x = np.where(rng.random(count) < 0.8, 1 / (1 + gap), shares(rng, count)).clip(max=1 - 2.0**-53)
    log_z = -np.log1p((1 - x) / (x * (1 - rho2)))
    expected = predictors / 2 * log_z + np.log((1 - rho2) + rho2 * np.exp(log_z))
    ours = rsquared.logcdf(x, predictors + 3, predictors, rho2)
    return Found(ours[None], expected[None], inversion_error(predictors), [x, predictors, rho2])


def pearson_without_correlation(rng, count):
    total = np.round(spread(rng, count, 3, 1e12))
    peer = ncbeta(0.5, (total - 2) / 2, 0)
    r = short(np.sqrt(points_of(rng, peer)).clip(1e-150, 1 - 2.0**-26))
    expected = np.array([peer.logsf(r**2) - np.log(2), peer.logpdf(r**2) + np.log(r)])
    # Its logarithm is the product of a rounded logarithm and the number of pairs.
    allowed = PEARSON_ERROR + 1e-15 * np.abs(expected[0]).clip(max=-LEAST_LOG)
    return Found(logs(pearson(total, 0), r, VERBS[1:]), expected, allowed, [r, total])


def ncf_as_ncbeta(rng, count):
    """With x = df2 · odds/df1, for df that make this exact."""
    ncp = noncentralities(rng, count, 1e15)
    df1, df2 = spread(rng, 2 * count, 2e-100, 1e15).reshape(2, -1)
    b = points_of(rng, ncbeta(df1 / 2, df2 / 2, ncp)).clip(2.0**-26, 1 - 2.0**-26)
    b = np.round(b * 2**26) / 2**26
    # Each df is moved to the nearest power of 2 times its side's share, b or 1 - b.
    top, bottom = (np.ceil(np.log2(df / side)) - 1 for df, side in ((df1, b), (df2, 1 - b)))
    df1, df2 = b * 2 ** top.clip(-300), (1 - b) * 2 ** bottom.clip(-300)
    x = 2 ** (bottom.clip(-300) - top.clip(-300))
    expected = with_slope(logs(ncbeta(df1 / 2, df2 / 2, ncp), b), np.log(b * (1 - b) / x))
    ours = logs(ncf(df1, df2, ncp), x)
    return Found(ours, expected, NONCENTRAL_ERROR + rounding_of(x), [x, df1, df2, ncp])


def rounding_of(factor):
    """Of a density's logarithm, to which that of this factor was added."""
    return LOG_ROUNDING * np.abs(np.log(factor))


def ncf_as_ncx2(rng, count):
    df, ncp = short(spread(rng, count, 2e-100, 9e14)), noncentralities(rng, count, 1e15)
    peer = ncx2(df, ncp)
    x = short(points_of(rng, peer).clip(1e-200, 1e200) / df)
    expected = with_slope(logs(peer, df * x), np.log(df))
    ours = logs(ncf(df, np.inf, ncp), x)
    return Found(ours, expected, NONCENTRAL_ERROR + rounding_of(df), [x, df, ncp])


def nct_as_ncf(rng, count):
    """Its square is an F."""
    df, ncp = spread(rng, count, 1e-100, 1e15), short(np.sqrt(noncentralities(rng, count, 9e14)))
    peer = ncf(1, df, ncp**2)
    t = short(np.sqrt(points_of(rng, peer)).clip(1e-150, 1e150))
    ours = logs_of_square(nct(df, ncp), nct(df, -ncp), t)
    expected = logs(peer, t**2, VERBS[1:])
    return Found(ours, expected, NONCENTRAL_ERROR + rounding_of(t), [t, df, ncp])


def ncx2_as_a_normal(rng, count):
    """On one df it is the square of one, which `nct` is on infinitely many."""
    mean = short(np.sqrt(noncentralities(rng, count, 9e14)))
    z = short(np.sqrt(points_of(rng, ncx2(1, mean**2))).clip(1e-150))
    expected = logs_of_square(nct(np.inf, mean), nct(np.inf, -mean), z)
    allowed = NONCENTRAL_ERROR + rounding_of(z)
    return Found(logs(ncx2(1, mean**2), z**2, VERBS[1:]), expected, allowed, [z, mean])


def joined(parts):
    ours, expected, allowed, arguments = zip(*parts, strict=True)
    columns = [list(chain(*column)) for column in zip(*arguments, strict=True)]
    return Found(np.hstack(ours), np.hstack(expected), np.hstack(allowed), columns)


SWEEPS = [
    gchisq_with_equal_weights,
    gchisq_as_a_ratio,
    gchisq_as_an_exponential_less_others,
    gchisq_as_a_variance_gamma,
    gchisq_as_a_normal,
    wilks_of_one_response,
    wilks_of_two_df,
    wilks_as_a_sum_of_exponentials,
    box_criterion_as_wilks,
    rsquared_without_signal,
    rsquared_of_one_predictor,
    rsquared_with_two_error_df,
    pearson_without_correlation,
    ncf_as_ncbeta,
    ncf_as_ncx2,
    nct_as_ncf,
    ncx2_as_a_normal,
]


def run(sweep, points, seed):
    """The errors as shares of the bound, and the arguments of the worst."""
    rng, batch = np.random.default_rng(seed), min(points, 100_000)
    shares_of_bound, worst, place = [], -1, None
    for _ in range(points // batch):
        found = sweep(rng, batch)
        shares_of_bound.append(batch_errors := errors(found))
        row = batch_errors.argmax()
        if batch_errors[row] > worst:
            worst = batch_errors[row]
            place = [np.array(column[row]).tolist() for column in found.arguments]
    return np.concatenate(shares_of_bound), place


def main(points="1e6", seed="1", word=""):
    print("| Sweep | Points | Outside | Median | Worst | At |\n|---|---|---|---|---|---|")
    outside = 0
    for sweep in SWEEPS:
        if word in sweep.__name__:
            found, place = run(sweep, int(float(points)), int(seed))
            outside += (found > 1).sum()
            cells = f"{len(found):,} | {(found > 1).sum()} | {np.median(found):.0e}"
            print(f"| {sweep.__name__} | {cells} | {found.max():.2g} | {place} |", flush=True)
    return int(outside > 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
