"""What `recsight export` writes. Start reading at `pack.py`."""
