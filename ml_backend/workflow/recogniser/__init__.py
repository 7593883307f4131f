"""When a book's own recogniser is trained, from which pages, and where it is kept."""
