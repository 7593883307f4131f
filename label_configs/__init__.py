"""The three Label Studio screens, and the codec between their results and the model."""
