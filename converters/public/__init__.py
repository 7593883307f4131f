"""The book as the public may have it: without restricted entries, their print, or any local address."""
