"""Choose the lattice of the box probabilities, and write it:  python tools/write_lattice.py

Point k of N is the fractional part of k z/N. Each component of z is chosen in turn, to be good for
every N that is a power of two (Cools, Kuo and Nuyens 2006). The measure is the worst error in a
weighted Korobov space. The odd residues of 2^m are ±5^i, so one FFT rates all the candidates.
"""

import textwrap
from pathlib import Path

import numpy as np

TARGET = Path(__file__).parent.parent / "core/variate/multivariate/_boxes/lattice.py"
COMPONENTS = 1001
LEAST_LEVEL, CHOSEN_LEVELS = 5, 18  # The sizes 2^level for which z is chosen.
ALL_LEVELS = 24  # The bits of z above the chosen ones are random.


def weight_of(component: int) -> float:
    """The variables are ordered by importance, which then falls slowly."""
    return 0.6 / (component + 2)


def choose_generators() -> list[int]:
    size = 2**CHOSEN_LEVELS
    powers = np.array([pow(5, i, size) for i in range(size // 4)])
    # The points that are new at each level, one of each pair ±k, and the Bernoulli kernel there.
    places = {m: powers[: 2 ** (m - 2)] % 2**m / 2**m for m in range(2, CHOSEN_LEVELS + 1)}
    kernels = {m: kernel(place) for m, place in places.items()}
    spectra = {m: np.fft.rfft(values) for m, values in kernels.items()}
    products = {m: np.ones(len(place)) for m, place in places.items()}
    at_ends = np.ones(2)  # The products at the points 0 and 1/2.
    chosen = []
    for component in range(COMPONENTS):
        weight = weight_of(component)
        at_ends *= 1 + weight * kernel(np.array([0, 0.5]))
        sums, badness = np.array([at_ends.sum()]), np.zeros(1)
        for m, product in products.items():
            correlation = np.fft.irfft(spectra[m] * np.fft.rfft(product).conj(), len(product))
            new = product.sum() + weight * correlation
            sums = np.resize(sums, len(new)) + 2 * new
            badness = np.resize(badness, len(new))
            if m >= LEAST_LEVEL and component:
                errors = sums / 2**m - 1
                badness += errors / errors.min()
        best = int(badness.argmin())
        for m, product in products.items():
            product *= 1 + weight * np.roll(kernels[m], -best)
        chosen.append(int(powers[best]))
    high_bits = np.random.default_rng(1).integers(
        2 ** (ALL_LEVELS - CHOSEN_LEVELS), size=COMPONENTS
    )
    return [z + size * int(bits) for z, bits in zip(chosen, high_bits, strict=True)]


def kernel(x: np.ndarray) -> np.ndarray:
    return 2 * np.pi**2 * (x * (x - 1) + 1 / 6)


if __name__ == "__main__":
    numbers = textwrap.fill(" ".join(map(str, choose_generators())), 100)
    heading = '"""The generators of the lattice. tools/write_lattice.py wrote this file."""'
    TARGET.write_text(f'{heading}\n\nGENERATORS = """\n{numbers}\n"""\n')
