"""Documents other than HTML, each read into blocks."""
