"""Save a file of each law in each format: python tests/released/save_files.py FOLDER

Run it with the release whose files are to be kept, and give each release a folder of its own.
"""

import subprocess
import sys
from pathlib import Path

SCALE = Path(__file__).parent / "files" / "0.1.0" / "scale.csv"  # Its labels need quotes.
DATA = Path(__file__).parents[2] / "examples" / "data" / "iris_setosa.csv"

TABLE_FORMATS = ("csv", "json", "jsonl", "parquet", "csv.gz")
ARRAY_FORMATS = (*TABLE_FORMATS, "npy")
EVERY_FORMAT = (*ARRAY_FORMATS, "json.gz", "jsonl.gz", "npy.gz")

MATRIX_LAWS = {
    "wishart": ["--df", "6", "--scale", SCALE],
    "invwishart": ["--df", "6", "--scale", SCALE],
    "lkj": ["--dim", "3", "--eta", "2"],
    "matrixbeta": ["--dim", "3", "--df1", "4", "--df2", "9"],
    "matrixf": ["--df1", "4", "--df2", "9", "--scale", SCALE],
    "mvnormal": ["--cov", SCALE],
    "mvt": ["--df", "5", "--scale", SCALE],
}
SCALAR_LAWS = {
    "ncbeta": ["--a", "2", "--b", "3", "--ncp", "5"],
    "ncf": ["--df1", "3", "--df2", "20", "--ncp", "4"],
    "ncx2": ["--df", "3", "--ncp", "2"],
    "nct": ["--df", "10", "--ncp", "-2"],
    "gchisq": ["--weights", "2,-1", "--df", "3", "--ncp", "1"],
    "wilks": ["--dim", "3", "--df1", "5", "--df2", "42"],
    "rsquared": ["--total", "50", "--predictors", "3", "--rho2", "0.3"],
    "pearson": ["--total", "20", "--rho", "0.4"],
    "maxeig": ["--dim", "3", "--df", "10"],
    "roy": ["--dim", "3", "--df1", "4", "--df2", "20"],
}
THREE_DRAWS = ["-n", "3", "--seed", "1"]
TWO_COLUMNS = [DATA, "--columns", "Sepal.Length,Sepal.Width"]
SHORT_CHAINS = ["-n", "12", "--chains", "2", "--seed", "1", "--variables", "mu"]


def formats_of_draws(law):
    """The scalar laws share their writers, so only one of them is saved in every format."""
    if law in ("wishart", "ncf"):
        return EVERY_FORMAT
    return ARRAY_FORMATS if law in MATRIX_LAWS else ("csv", "npy")


def jobs():
    """The stem of each file, its formats, and the command's words up to the file's name."""
    for law, options in (MATRIX_LAWS | SCALAR_LAWS).items():
        yield law, formats_of_draws(law), [law, "sample", *options, *THREE_DRAWS, "-o"]
    triangles = ["wishart", "sample", *MATRIX_LAWS["wishart"], *THREE_DRAWS, "--triangle"]
    yield "triangles", ARRAY_FORMATS, [*triangles, "-o"]
    yield "matrix", ARRAY_FORMATS, ["cov", *TWO_COLUMNS, "-o"]
    yield "chains", ARRAY_FORMATS, ["gibbs", "covariance", *TWO_COLUMNS, *SHORT_CHAINS, "--draws"]
    yield "values", TABLE_FORMATS, ["ncf", "cdf", "0.5", "2", *SCALAR_LAWS["ncf"], "-o"]


if __name__ == "__main__":
    variate = Path(sys.executable).with_name("variate")
    for stem, formats, words in jobs():
        for extension in formats:
            path = Path(sys.argv[1], f"{stem}.{extension}")
            subprocess.run([variate, *words, path], check=True, capture_output=True)
