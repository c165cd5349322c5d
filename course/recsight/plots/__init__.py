"""The lessons' figures, a module per topic. Importing this package doesn't import matplotlib."""
