"""Print the rational approximations of _kernels/special, lowest power first.

Each fraction is a least-squares fit of the relative error at Chebyshev points, made linear by
dividing by the previous denominator (Sanathanan and Koerner's iteration).
"""

from mpmath import mp

mp.dps = 80
POINTS = [(1 + mp.cospi((k + mp.mpf(0.5)) / 60)) / 2 for k in range(60)]


def fit(function, points, top_degree, bottom_degree):
    values = [function(x) for x in points]
    bottom = [1]
    for _ in range(5):
        weights = [
            1 / (f * mp.polyval(bottom[::-1], x)) for x, f in zip(points, values, strict=True)
        ]
        rows = [
            [w * x**k for k in range(top_degree + 1)]
            + [-w * f * x**k for k in range(1, bottom_degree + 1)]
            for x, f, w in zip(points, values, weights, strict=True)
        ]
        targets = [w * f for f, w in zip(values, weights, strict=True)]
        solution = list(mp.qr_solve(mp.matrix(rows), mp.matrix(targets))[0])
        top, bottom = solution[: top_degree + 1], [1, *solution[top_degree + 1 :]]
    error = max(
        abs(mp.polyval(top[::-1], x) / mp.polyval(bottom[::-1], x) / f - 1)
        for x, f in zip(points, values, strict=True)
    )
    print(function.__name__, f"error {float(error):.1e}")
    print([float(c) for c in top], [float(c) for c in bottom], sep="\n")


def scaled_stirling_remainder(inverse):
    x = 1 / inverse
    return x * (mp.loggamma(x) - (x - 0.5) * mp.log(x) + x - mp.log(2 * mp.pi) / 2)


def mills_ratio(z):
    return mp.ncdf(-z) / mp.npdf(z)


if __name__ == "__main__":
    fit(scaled_stirling_remainder, POINTS, 8, 8)
    fit(mills_ratio, [4 * t / (1 - t) for t in POINTS], 10, 11)
    series = mp.chebyfit(lambda x: (2**x - 1) / x if x else mp.ln2, [-0.5, 0.5], 11)
    print("(2^x - 1)/x", [float(c) for c in reversed(series)], sep="\n")
