"""The one codec between Label Studio's tasks and results and the model."""
