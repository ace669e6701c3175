- id: validate-matrix
  name: validate covariance matrices
  description: Fail if a covariance, correlation or scale matrix is not symmetric and positive definite.
  language: python
  entry: variate validate matrix
  # By default, files such as cov.csv, returns_covariance.npy or prior-scale.json.
  files: '(?i)(^|[/_.-])(cov|covariance|corr|correlation|precision|scale)s?([_.-][^/]*)?\.(csv|tsv|json|npy|mtx|parquet|xlsx)$'
  require_serial: true  # So that all the files share one report.
