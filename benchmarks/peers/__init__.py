"""Other libraries, set to our data and model sizes. Each needs the `benchmarks` extra."""
