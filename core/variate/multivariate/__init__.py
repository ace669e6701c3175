"""The laws of matrices and vectors: one class and one file each, on the bases in `base`.

This module is loaded with `variate`, so it must not import NumPy.
"""

# Each law's name, and its line in the command's help.
LAWS = {
    "wishart": "The Wishart distribution.",
    "invwishart": "The inverse Wishart distribution.",
    "lkj": "The LKJ distribution of correlation matrices.",
    "matrixbeta": "The matrix beta distribution.",
    "matrixf": "The matrix F distribution.",
    "mvnormal": "The multivariate normal distribution.",
    "mvt": "The multivariate t distribution.",
}
