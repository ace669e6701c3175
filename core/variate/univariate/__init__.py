"""The laws of one number. Each is defined, under its own name, in the module of that name."""

# Each law, with the line that the command's help shows for it.
NONCENTRAL = {
    "ncbeta": "The noncentral beta distribution.",
    "ncf": "The noncentral F distribution.",
    "ncx2": "The noncentral chi-square distribution.",
    "nct": "The noncentral t distribution.",
}
LAWS = {
    **NONCENTRAL,
    "gchisq": "The generalized chi-square: a weighted sum of chi-squares.",
    "wilks": "Wilks' lambda, the null distribution of a MANOVA.",
    "rsquared": "The distribution of R², with random predictors.",
    "pearson": "The correlation of normal pairs.",
    "maxeig": "The largest eigenvalue of a Wishart matrix.",
    "mineig": "The smallest eigenvalue of a Wishart matrix.",
    "roy": "Roy's largest root.",
}
