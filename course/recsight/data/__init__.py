"""Data sets, and the splits that models are trained and judged on."""
