"""The fits, written to be read. Each shows the method of its lesson."""
