"""Binds a tale into a book: a PDF, a colouring book, or one HTML file."""
