"""A book's own recogniser: a small network over the stock model's features, and its training."""
