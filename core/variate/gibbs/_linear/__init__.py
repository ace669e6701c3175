"""The parts of the multivariate linear model: its data, its prior and their posterior."""
