"""One module for each model. `base` says what a model must supply."""
