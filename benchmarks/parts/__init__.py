"""What `speed.py` measures. Each part is a function that yields rows of the table."""
