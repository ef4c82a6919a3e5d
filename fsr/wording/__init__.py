"""What a question's wording asks for. It needs no model, so reading a file can use it too."""
