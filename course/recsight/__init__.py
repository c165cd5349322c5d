"""Recsight: the library behind a course on beam search and negative sampling."""
