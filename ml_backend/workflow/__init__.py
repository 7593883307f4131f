"""What moves a dictionary's pages on. Commands and the backend call the same functions, from any process."""
