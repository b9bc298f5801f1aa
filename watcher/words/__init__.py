"""What words mean to the judge: a file for each language, and the code that finds them in a text."""
