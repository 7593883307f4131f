"""The book's own recogniser, measured through `transcribe`."""
