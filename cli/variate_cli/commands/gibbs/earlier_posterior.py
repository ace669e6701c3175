"""The posterior that an earlier run wrote as JSON, read as the prior of the next."""

from typing import Any

from variate._support.arguments import real_array
from variate._support.labels import Labelled
from variate.errors import InputError, about
from variate.gibbs import INTERCEPT, Prior
from variate.scale import as_real_scale
from variate_cli.input.formats.json_values import parse_json
from variate_cli.input.options import Purpose, ReadOptions
from variate_cli.input.source import open_source

HOW_TO_WRITE = "save the JSON of `variate gibbs covariance` or `regression`, as with -o run.json"


def read_posterior(path: str, reading: ReadOptions) -> Prior:
    """Its matrices keep their labels, so the next table may have its columns in any order."""
    source = open_source(path, reading, Purpose())
    document = parse_json(source.name, source.text()) if source.peek().startswith("{") else {}
    if "posterior" not in document:
        raise InputError(f"{source.name} holds no posterior; {HOW_TO_WRITE}")
    if (posterior := document["posterior"]) is None:
        raise InputError(
            f"{source.name}: that posterior has no closed form, since its data had gaps or its "
            "prior was independent; give all the rows in one run"
        )
    if not (isinstance(posterior, dict) and posterior.get("df") and posterior.get("scale")):
        raise InputError(f"{source.name}: the posterior lacks its df or scale; {HOW_TO_WRITE}")
    responses, predictors = document.get("columns"), document.get("predictors", [INTERCEPT])

    def labelled(key: str, *axes: Any) -> Labelled:
        values = real_array(posterior[key])
        sizes = [len(axis) if isinstance(axis, list) else None for axis in axes]
        if list(values.shape) != sizes:
            raise InputError(f"the posterior's {key} does not fit its columns and predictors")
        return Labelled(values, *axes)

    with about(source.name):
        scale = as_real_scale(labelled("scale", responses, responses))
        if posterior.get("mean") is None or posterior.get("kappa") is None:
            return Prior(posterior["df"], scale)
        kappa = as_real_scale(labelled("kappa", predictors, predictors))
        return Prior(posterior["df"], scale, labelled("mean", predictors, responses), kappa)
