"""Running the grids of an experiment, and estimating their cost. `evaluation.experiment` scores them."""
