"""Sweep `maxeig`, `mineig` and `roy` over their whole range, against special cases and identities.

    python benchmarks/root_sweeps.py [POINTS] [SEED]

Each law is evaluated at about POINTS points, a million by default. An error is in the logarithm of
a tail or density, so it is relative. It is counted beyond what a few roundings of x, or of that
logarithm, would cause. Below the doubles, it is relative to the logarithm.
The status is 1 if one is above `stated_error`.
"""

import sys
from functools import partial

import numpy as np
from scipy import special

from variate import maxeig, mineig, ncbeta, ncx2, roy

X_ROUNDING, LOG_ROUNDING = 1e-15, 1e-14
BOTH_BELOW_DIM = 30  # The bound is this many times wider for `roy` with both df below dim.
NODES, WEIGHTS = special.roots_legendre(6)


def stated_error(size):
    """The bound in docs/eigenvalues.md."""
    return np.maximum(1e-11, 1e-15 * size**2)


def log_uniform(rng, low, high, count):
    return np.exp(rng.uniform(np.log(low), np.log(high), count))


def sizes(rng, count):
    """From 2 to 10,000 roots, with about the same time spent on each decade above 100."""
    size = log_uniform(rng, 2, 100, count)
    rare = rng.random(count) < 0.01
    size[rare] = np.minimum(100 / np.sqrt(rng.random(rare.sum())), 10_000)
    return np.round(size)


def excesses(rng, count):
    """df - (dim - 1): ordinary for half of the rows, and from 1e-6 to 1e12 for the others."""
    ordinary = np.round(log_uniform(rng, 1, 1000, count))
    return np.where(rng.random(count) < 0.5, ordinary, log_uniform(rng, 1e-6, 9e11, count))


def scores(rng, count):
    """Mostly the body of a law, and tails down to far below the doubles."""
    return 2 * np.sinh(1.7 * rng.standard_normal(count))


def near_edge(rng, size, df, side):
    """Points spread around the Tracy-Widom limit of the largest (1) or smallest (-1) root."""
    root = np.sqrt(df + 1) + side * np.sqrt(size)
    spread = np.abs(size**-0.5 + side * (df + 1) ** -0.5) ** (1 / 3) / root
    spread = np.minimum(spread * np.where(df - size < -0.9, 10 ** rng.random(len(df)), 1), 30)
    return root**2 * np.exp(np.clip(spread * scores(rng, len(df)), -600, 600))


def near_roys_edge(rng, size, df1, df2):
    total = df1 + df2 + 1
    gamma, phi = (2 * np.arcsin(np.sqrt(each / total)) for each in (size, df1))
    angle = np.minimum(gamma + phi, np.pi * (1 - 1 / total))
    spread = np.cbrt(16 / (total**2 * np.sin(angle) ** 2 * np.sin(gamma) * np.sin(phi)))
    log_odds = 2 * np.log(np.tan(angle / 2)) + np.minimum(spread, 5) * scores(rng, len(size))
    return special.expit(np.clip(log_odds, -600, 36))


def complement(log_p):
    with np.errstate(divide="ignore"):
        return np.where(log_p > -0.7, np.log(-np.expm1(log_p)), np.log1p(-np.exp(log_p)))


def log_half_step(z):
    """log Γ(z + 1/2) - log Γ(z), where SciPy's `poch` would lose five digits (DLMF 5.11.8)."""
    series = np.log(z) / 2 - 1 / (8 * z) + 1 / (192 * z**3) - 1 / (640 * z**5)
    return np.where(z > 60, series, special.gammaln(z + 0.5) - special.gammaln(z))


def unit_of(logarithm):
    """What an error in this logarithm is measured against."""
    return np.where(logarithm < np.log(sys.float_info.min), abs(logarithm), 1)


def against(law, x, log_cdf, log_sf, log_pdf):
    """The largest error of the three logarithms."""
    pairs = (law.logcdf(x), log_cdf), (law.logsf(x), log_sf), (law.logpdf(x), log_pdf)
    return np.max(
        [(abs(ours - true) - LOG_ROUNDING * abs(true)) / unit_of(true) for ours, true in pairs],
        axis=0,
    )


def exponential_case(rng, count, complex):
    """The smallest root is exponential if df is dim + 1, or dim if complex (Edelman 1988)."""
    size = sizes(rng, count)
    rate = size if complex else size / 2
    x = np.exp(scores(rng, count).clip(-600, 600)) / rate
    law = mineig(size, size + (not complex), complex=complex)
    return size, against(law, x, complement(-rate * x), -rate * x, np.log(rate) - rate * x)


def power_case(rng, count):
    """With df2 = dim + 1, the cdf of Roy's root is a power of x."""
    size = sizes(rng, count)
    df1 = size - 1 + excesses(rng, count)
    power = size * df1 / 2
    x = np.exp(-np.exp(scores(rng, count).clip(-40, 40)) / power).clip(1e-300, 1 - 1e-16)
    log_cdf = power * np.log(x)
    log_pdf = np.log(power) + (power - 1) * np.log(x)
    return size, against(roy(size, df1, size + 1), x, log_cdf, complement(log_cdf), log_pdf)


def two_roots(rng, count, family, complex=False):
    """For two roots, each tail is a sum of a few chi-square or beta tails and densities.

    Those cancel in the inner tail, so only the outer one is compared.
    """
    size, df = np.full(count, 2.0), 1 + log_uniform(rng, 0.5, 9e11, count)
    side = -1 if family is mineig else 1
    if family is roy:
        df2 = 1 + log_uniform(rng, 0.5, 9e11, count)
        law, x = roy(2, df, df2), near_roys_edge(rng, size, df, df2)
        a, b = (df - 1) / 2, (df2 - 1) / 2
        one, both = ncbeta(a, b, 0), ncbeta(2 * a, 2 * b, 0)
        beyond, within, log_front = both.logsf(x), one.logcdf(x), one.logpdf(x) + np.log1p(-x)
        log_mass = log_half_step(a + b) - log_half_step(b)
    else:
        law, x, a = family(2, df, complex=complex), near_edge(rng, size, df, side), (df - 1) / 2
        one, both = ncx2(2 * a, 0), ncx2(4 * a, 0)
        beyond = (both.logsf if side > 0 else both.logcdf)(2 * x)
        within, log_front, log_mass = (one.logcdf if side > 0 else one.logsf)(x), one.logpdf(x), 0
    if complex:  # 1 - det(I - G), for the Gram matrix G of two Laguerre polynomials beyond x.
        front = both.logpdf(2 * x) + np.log(2 * x)
        share, offset = np.exp(np.minimum(front - beyond, 600)), side * (x - 2 * a + 1) / (2 * a)
        second = 1 + share * offset
        terms = 1 + second - np.exp(beyond) * (second - share**2 / (2 * a))
        usable = (terms > 1e-2 * (2 + abs(share * offset))) & (beyond > -1e3)
        true = beyond + np.log(np.where(usable, terms, 1))
    else:
        log_mass = log_mass + np.log(np.pi) / 2 - log_half_step(a)
        true = np.logaddexp(beyond, log_mass + log_front + np.log(x) + within)
        usable = true > -1e3
    ours = (law.logsf if side > 0 else law.logcdf)(x)
    return size[usable], (abs(ours - true) - LOG_ROUNDING * abs(true))[usable]


def density_integrates(rng, count, family, complex=False):
    """Over a short step, the density's integral is the change in the smaller tail."""
    size = sizes(rng, count)
    df = size - 1 + excesses(rng, count)
    if family is roy:
        df2 = size - 1 + excesses(rng, count)
        law, x = roy(size, df, df2), near_roys_edge(rng, size, df, df2)
    else:
        side = -1 if family is mineig else 1
        law, x = family(size, df, complex=complex), near_edge(rng, size, df, side)
    log_cdf, log_sf, log_pdf = law.logcdf(x), law.logsf(x), law.logpdf(x)
    upper, log_tail = log_sf < log_cdf, np.minimum(log_cdf, log_sf)
    reach = np.exp(np.clip(log_tail - log_pdf, -700, 700))  # In which the tail changes by about e.
    room = np.minimum(x, 1 - x) if family is roy else x
    end = x + np.where(upper, 1, -1) * np.minimum(0.3 * reach, 0.1 * room)
    half = (end - x) / 2
    log_densities = law.logpdf(x + half * (1 + NODES[:, None]))
    log_beyond = np.where(upper, law.logsf(end), law.logcdf(end))
    with np.errstate(divide="ignore"):
        log_between = special.logsumexp(log_densities, 0, WEIGHTS[:, None]) + np.log(abs(half))
    error = abs(np.logaddexp(log_beyond, log_between) - log_tail)
    error -= LOG_ROUNDING * abs(log_tail) + X_ROUNDING * (x / reach + x / room)
    if family is roy:
        error[np.maximum(df, df2) < size] /= BOTH_BELOW_DIM
    return size, error / (2 * unit_of(log_tail))  # Both sides are ours, and each has its error.


def roy_tends_to_maxeig(rng, count):
    """With df2 = 1e12 the logarithms differ by less than (x + size df)²/df2."""
    size = np.round(log_uniform(rng, 2, 10, count))
    df = size - 1 + log_uniform(rng, 1e-6, 10, count)
    x = near_edge(rng, size, df, 1).clip(1e-200, 200)
    ours, true = roy.logcdf(x / 1e12, size, df, 1e12), maxeig.logcdf(x, size, df)
    return size, abs(ours - true) - (x + size * df) ** 2 / 1e12 - LOG_ROUNDING * abs(true)


# Each sweep, with its share of a law's points.
SWEEPS = {
    "roy, a power": (power_case, 0.3),
    "roy, to maxeig": (roy_tends_to_maxeig, 0.1),
    "roy, two roots": (partial(two_roots, family=roy), 0.2),
    "roy, density": (partial(density_integrates, family=roy), 0.06),
}
for complex in (False, True):
    kind = "complex" if complex else "real"
    SWEEPS[f"{kind} mineig, exponential"] = partial(exponential_case, complex=complex), 0.2
    for family in (maxeig, mineig):
        name, law = f"{kind} {family.__name__}", {"family": family, "complex": complex}
        SWEEPS[f"{name}, two roots"] = partial(two_roots, **law), 0.4
        SWEEPS[f"{name}, density"] = partial(density_integrates, **law), 0.08


def main(points=1_000_000, seed=1):
    print("| Sweep | Cases | Most roots | Error, up to 100 roots | Largest share of the bound |")
    print("|---|---|---|---|---|")
    worst = 0
    for name, (sweep, share) in SWEEPS.items():
        size, errors = sweep(np.random.default_rng(seed), int(share * points))
        used = (errors / stated_error(size)).max(initial=0)
        cells = f"{size.max():,.0f} | {errors[size <= 100].max(initial=0):.0e} | {used:.2f}"
        print(f"| {name} | {len(size):,} | {cells} |", flush=True)
        worst = np.maximum(worst, used)
    return 0 if worst <= 1 else 1


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
