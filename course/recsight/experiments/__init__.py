"""The runs behind each table of the course."""
