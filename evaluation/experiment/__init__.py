"""The statistics and the report of an experiment: a grid of models and options, scored on gold pages."""
