"""Correct and faulty draws, made with NumPy alone so that they share no code with ours."""

import numpy as np

import variate


def correlated(dim, neighbours=0.5):
    return neighbours ** np.abs(np.subtract.outer(np.arange(dim), np.arange(dim)))


def bartlett(rng, count, df, scale, inverse=False, decrement=1, transposed=False):
    """With the defaults, correct draws. An inverse draw inverts an upper triangular factor."""
    dim = len(scale)
    factor = np.linalg.cholesky(scale)
    parts = 2 if np.iscomplexobj(scale) else 1
    low = np.tril(rng.standard_normal((count, dim, dim)), -1)
    if parts == 2:
        low = low + 1j * np.tril(rng.standard_normal(low.shape), -1)
    dfs = df - decrement * np.arange(dim)
    low[:, range(dim), range(dim)] = np.sqrt(rng.chisquare(parts * dfs, (count, dim)))
    low /= np.sqrt(parts)
    if inverse:
        low = np.linalg.inv(low.conj().mT)[:, ::-1, ::-1]
    root = (factor.T if transposed else factor) @ low
    return root @ root.conj().mT


def printed(draws, form):
    """The draws as they read back after printing in a format such as ".6g"."""
    if np.iscomplexobj(draws):
        return printed(draws.real, form) + 1j * printed(draws.imag, form)
    values = [float(format(value, form)) for value in draws.ravel().tolist()]
    return np.reshape(values, draws.shape)


def with_repeat(rng, draws):
    source, target = rng.choice(len(draws), 2, replace=False)
    draws[target] = draws[source]
    return draws


def chained(rng, count, lag, correlation):
    """Draws of W(6, SCALE) whose normals each lean on those `lag` draws before."""
    normals = rng.standard_normal((count, 3, 6))
    for k in range(lag, count):
        normals[k] = correlation * normals[k - lag] + (1 - correlation**2) ** 0.5 * normals[k]
    roots = np.linalg.cholesky(SCALE) @ normals
    return roots @ roots.mT


def onion(rng, count, dim, eta, step=0.5):
    """LKJ draws by Lewandowski, Kurowicka and Joe's (2009) onion method, if `step` is 1/2."""
    low = np.tile(np.eye(dim), (count, 1, 1))
    for k in range(1, dim):
        inside, outside = rng.gamma([k / 2, eta + step * (dim - 1 - k)], size=(count, 2)).T
        direction = rng.standard_normal((count, k))
        direction *= np.sqrt(inside / (direction**2).sum(axis=1))[:, None]
        low[:, k, :k], low[:, k, k] = direction, np.sqrt(outside)
        low[:, k] /= np.sqrt(inside + outside)[:, None]
    return low @ low.mT


def _power(matrices, exponent):
    values, vectors = np.linalg.eigh(matrices)
    return vectors * values[:, None, :] ** exponent @ vectors.mT


def matrix_beta(rng, count, dim, df1, df2, decrement=1):
    first, second = (bartlett(rng, count, df, np.eye(dim), False, decrement) for df in (df1, df2))
    root = _power(first + second, -0.5)
    return root @ first @ root


def matrix_f(rng, count, df1, df2, scale, transposed=False):
    """A Wishart draw whose scale is inverse Wishart, with the factors kept apart for accuracy."""
    dim, factor = len(scale), np.linalg.cholesky(scale)
    top, bottom = np.tril(rng.standard_normal((2, count, dim, dim)), -1)
    for low, df in ((top, df1), (bottom, df2)):
        low[:, range(dim), range(dim)] = np.sqrt(rng.chisquare(df - np.arange(dim), (count, dim)))
    root = (factor.T if transposed else factor) @ np.linalg.inv(bottom.mT) @ top
    return root @ root.mT


def student(rng, count, df, scale, shared=True):
    divisors = np.sqrt(rng.chisquare(df, (count, 1 if shared else len(scale))) / df)
    return rng.multivariate_normal(np.zeros(len(scale)), scale, count) / divisors


SCALE = correlated(3)
MEAN = np.array([1.0, -2.0, 30.0])
# What is passed off as W(6, SCALE), and words that the report should give as the cause.
FAULTS = {
    "df 7, 300 draws": (lambda rng: bartlett(rng, 300, 7, SCALE), "df = 7"),
    "df 5, 300 draws": (lambda rng: bartlett(rng, 300, 5, SCALE), "df = 5"),
    "undecremented df, 300 draws": (
        lambda rng: bartlett(rng, 300, 6, SCALE, decrement=0),
        "should fall by one",
    ),
    "transposed factor, 300 draws": (
        lambda rng: bartlett(rng, 300, 6, SCALE, transposed=True),
        "transposed",
    ),
    "scale 2% too large, 15,000 draws": (
        lambda rng: bartlett(rng, 15_000, 6, 1.02 * SCALE),
        "scale seems 1.0",
    ),
    "correlation 0.3 at lag 100, 1,000 draws": (
        lambda rng: chained(rng, 1000, 100, 0.55),
        "Markov",
    ),
    "one repeat, 10,000 draws": (
        lambda rng: with_repeat(rng, bartlett(rng, 10_000, 6, SCALE)),
        "recur",
    ),
}

# Each of the other laws, and a way to make correct draws of it.
RELATIVES = {
    "lkj(4, 2)": (variate.lkj(4, 2), lambda rng, n: onion(rng, n, 4, 2)),
    "lkj(3, 0.1)": (variate.lkj(3, 0.1), lambda rng, n: onion(rng, n, 3, 0.1)),
    "matrixbeta(3, 5, 8)": (
        variate.matrixbeta(3, 5, 8),
        lambda rng, n: matrix_beta(rng, n, 3, 5, 8),
    ),
    "matrixbeta(3, 2.3, 2.5)": (
        variate.matrixbeta(3, 2.3, 2.5),
        lambda rng, n: matrix_beta(rng, n, 3, 2.3, 2.5),
    ),
    "matrixf(5, 9)": (variate.matrixf(5, 9, SCALE), lambda rng, n: matrix_f(rng, n, 5, 9, SCALE)),
    "matrixf(2.3, 3)": (
        variate.matrixf(2.3, 3, SCALE),
        lambda rng, n: matrix_f(rng, n, 2.3, 3, SCALE),
    ),
    "mvnormal": (
        variate.mvnormal(SCALE, mean=MEAN),
        lambda rng, n: rng.multivariate_normal(MEAN, SCALE, n),
    ),
    "mvt(4)": (variate.mvt(4, SCALE), lambda rng, n: student(rng, n, 4, SCALE)),
}
# The law that 2,000 faulty draws are passed off as, the fault, and words for its cause.
RELATIVES_FAULTS = {
    "eta 2.5": ("lkj(4, 2)", lambda rng, n: onion(rng, n, 4, 2.5), "eta = 2."),
    "the same shape in every row": ("lkj(4, 2)", lambda rng, n: onion(rng, n, 4, 2, 0), ""),
    "df1 and df2 swapped": (
        "matrixbeta(3, 5, 8)",
        lambda rng, n: matrix_beta(rng, n, 3, 8, 5),
        "swapped",
    ),
    "undecremented df": ("matrixbeta(3, 5, 8)", lambda rng, n: matrix_beta(rng, n, 3, 5, 8, 0), ""),
    "df2 10": ("matrixf(5, 9)", lambda rng, n: matrix_f(rng, n, 5, 10, SCALE), "df2 = "),
    "transposed factor": (
        "matrixf(5, 9)",
        lambda rng, n: matrix_f(rng, n, 5, 9, SCALE, transposed=True),
        "transposed",
    ),
    "precision for covariance": (
        "mvnormal",
        lambda rng, n: rng.multivariate_normal(MEAN, np.linalg.inv(SCALE), n),
        "inverted",
    ),
    "t on 10 df": ("mvnormal", lambda rng, n: MEAN + 0.8**0.5 * student(rng, n, 10, SCALE), ""),
    "covariance for scale": ("mvt(4)", lambda rng, n: student(rng, n, 4, SCALE / 2), "covariance"),
    "a chi-square for each variable": (
        "mvt(4)",
        lambda rng, n: student(rng, n, 4, SCALE, shared=False),
        "",
    ),
}


def outer_products(rng, count, df, scale, means=None):
    """Sums of z zᴴ over `df` normal vectors, whose first means are the columns of `means`."""
    values, vectors = np.linalg.eigh(scale)
    root = vectors * np.sqrt(np.where(values > 1e-12, values, 0))
    noise = rng.standard_normal((count, len(scale), df))
    if np.iscomplexobj(scale):
        noise = (noise + 1j * rng.standard_normal(noise.shape)) / np.sqrt(2)
    terms = root @ noise
    if means is not None:
        terms[:, :, : means.shape[1]] += means
    return terms @ terms.conj().mT


def noncentral(rng, count, df=6, factor=1, scale=SCALE):
    return outer_products(rng, count, df, scale, np.sqrt(factor) * MEANS)


def noncentral_chi_square(rng, count, df, ncp):
    return rng.chisquare(df + 2 * rng.poisson(ncp / 2, count))


def noncentral_beta(rng, count, a, b, ncp):
    top = noncentral_chi_square(rng, count, 2 * a, ncp)
    return top / (top + rng.chisquare(2 * b, count))


def noncentral_t(rng, count, df, ncp):
    return rng.normal(ncp, 1, count) / np.sqrt(rng.chisquare(df, count) / df)


def patnaik(rng, count, df, ncp):
    """The multiple of a central chi-square that has the mean and variance of the noncentral one."""
    return (df + 2 * ncp) / (df + ncp) * rng.chisquare((df + ncp) ** 2 / (df + 2 * ncp), count)


def recycled(draws):
    """As if the seed were set again a fifth of the way from the end."""
    return np.concatenate([draws[: -len(draws) // 5], draws[: len(draws) // 5]])


def with_wild(draws):
    draws[len(draws) // 2] *= 100
    return draws


MEANS = np.array([[2.0, 0.5], [-1.0, 1.0], [0.5, 1.5]])
SHIFT = MEANS @ MEANS.T
FLAT = np.array([[2.0, 1, 3], [1, 1, 2], [3, 2, 5]])  # The third is the sum of the others.
NONCENTRAL = variate.wishart(6, SCALE, noncentrality=SHIFT)
# Laws with no Bartlett factor, and scalar laws, each with a way to make correct draws.
OTHERS = {
    "noncentral wishart(6)": (NONCENTRAL, noncentral),
    "singular wishart(2)": (
        variate.wishart(2, SCALE, allow_singular=True),
        lambda rng, n: outer_products(rng, n, 2, SCALE),
    ),
    "singular wishart(1)": (
        variate.wishart(1, SCALE, allow_singular=True),
        lambda rng, n: outer_products(rng, n, 1, SCALE),
    ),
    "wishart(6), singular scale": (
        variate.wishart(6, FLAT, allow_singular=True),
        lambda rng, n: outer_products(rng, n, 6, FLAT),
    ),
    "noncentral wishart(2), singular scale": (
        variate.wishart(2, FLAT, noncentrality=SHIFT, allow_singular=True),
        lambda rng, n: noncentral(rng, n, 2, scale=FLAT),
    ),
    "ncx2(3, 5)": (variate.ncx2(3, 5), lambda rng, n: noncentral_chi_square(rng, n, 3, 5)),
    "ncx2(0, 2)": (variate.ncx2(0, 2), lambda rng, n: 2 * rng.gamma(rng.poisson(1, n))),
    "ncbeta(2, 5, 3)": (variate.ncbeta(2, 5, 3), lambda rng, n: noncentral_beta(rng, n, 2, 5, 3)),
    "ncbeta(0.02, 0.05, 1)": (
        variate.ncbeta(0.02, 0.05, 1),
        lambda rng, n: noncentral_beta(rng, n, 0.02, 0.05, 1),
    ),
    "nct(4, 1.5)": (variate.nct(4, 1.5), lambda rng, n: noncentral_t(rng, n, 4, 1.5)),
    "maxeig(3, 6)": (
        variate.maxeig(3, 6),
        lambda rng, n: np.linalg.eigvalsh(outer_products(rng, n, 6, np.eye(3)))[:, -1],
    ),
}
OTHERS_FAULTS = {
    "half the noncentrality": (
        "noncentral wishart(6)",
        lambda rng, n: noncentral(rng, n, factor=0.5),
        "halved",
    ),
    "noncentrality added to central draws": (
        "noncentral wishart(6)",
        lambda rng, n: outer_products(rng, n, 6, SCALE) + SHIFT,
        "added",
    ),
    "central draws with the same mean": (
        "noncentral wishart(6)",
        lambda rng, n: outer_products(rng, n, 6, SCALE + SHIFT / 6),
        "same mean",
    ),
    "df 7": ("noncentral wishart(6)", lambda rng, n: noncentral(rng, n, 7), "df = 7"),
    "df 3": ("singular wishart(2)", lambda rng, n: outer_products(rng, n, 3, SCALE), "rank 2"),
    "correlations ignored": (
        "singular wishart(2)",
        lambda rng, n: outer_products(rng, n, 2, np.eye(3)),
        "the scale seems",
    ),
    "jitter of 1e-6": (
        "wishart(6), singular scale",
        lambda rng, n: outer_products(rng, n, 6, FLAT + 1e-6 * np.eye(3)),
        "rank 2",
    ),
    "twice the ncp": (
        "ncx2(3, 5)",
        lambda rng, n: noncentral_chi_square(rng, n, 3, 10),
        "twice the ncp",
    ),
    "Patnaik's approximation, 50,000 draws": (
        "ncx2(3, 5)",
        lambda rng, n: patnaik(rng, 50_000, 3, 5),
        "",
    ),
    "a seed used twice": (
        "ncx2(3, 5)",
        lambda rng, n: recycled(noncentral_chi_square(rng, n, 3, 5)),
        "recur",
    ),
    "draws resampled from a pool": (
        "ncx2(3, 5)",
        lambda rng, n: rng.choice(noncentral_chi_square(rng, 10 * n, 3, 5), n),
        "recur",
    ),
    "one draw 100 times too large": (
        "ncx2(3, 5)",
        lambda rng, n: with_wild(noncentral_chi_square(rng, n, 3, 5)),
        "further out",
    ),
    "shapes swapped": ("ncbeta(2, 5, 3)", lambda rng, n: noncentral_beta(rng, n, 5, 2, 3), "swap"),
    "ncp added after the division": (
        "nct(4, 1.5)",
        lambda rng, n: 1.5 + noncentral_t(rng, n, 4, 0),
        "",
    ),
}


def real_chi_squares(rng, count, df, scale):
    """Bartlett's method for a complex law, wrongly with the real law's chi-squares."""
    dim = len(scale)
    low = np.tril(rng.standard_normal((count, dim, 2 * dim)).view(complex), -1) / np.sqrt(2)
    low[:, range(dim), range(dim)] = np.sqrt(rng.chisquare(df - np.arange(dim), (count, dim)))
    root = np.linalg.cholesky(scale) @ low
    return root @ root.conj().mT


HERMITIAN = np.array([[2, 0.5 + 0.6j, -0.3j], [0.5 - 0.6j, 1, 0.2], [0.3j, 0.2, 1.5]])
OTHERS |= {
    "complex wishart(5)": (
        variate.wishart(5, HERMITIAN),
        lambda rng, n: outer_products(rng, n, 5, HERMITIAN),
    ),
    "complex invwishart(3)": (
        variate.invwishart(3, HERMITIAN),
        lambda rng, n: np.linalg.inv(outer_products(rng, n, 3, np.linalg.inv(HERMITIAN))),
    ),
    "complex singular wishart(2)": (
        variate.wishart(2, HERMITIAN, allow_singular=True),
        lambda rng, n: outer_products(rng, n, 2, HERMITIAN),
    ),
}
OTHERS_FAULTS |= {
    "variance 1 in each part": (
        "complex wishart(5)",
        lambda rng, n: outer_products(rng, n, 5, 2 * HERMITIAN),
        "whole variance",
    ),
    "the scale conjugated": (
        "complex wishart(5)",
        lambda rng, n: outer_products(rng, n, 5, HERMITIAN.conj()),
        "conjugated",
    ),
    "the real law's chi-squares": (
        "complex wishart(5)",
        lambda rng, n: real_chi_squares(rng, n, 5, HERMITIAN),
        "",
    ),
    "df 4": (
        "complex invwishart(3)",
        lambda rng, n: np.linalg.inv(outer_products(rng, n, 4, np.linalg.inv(HERMITIAN))),
        "df = ",
    ),
}
