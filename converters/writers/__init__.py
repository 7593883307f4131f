"""One module per whole-book format, each with a function `write(book) -> str`."""
