"""Runs the benchmark against other tools, and writes its tables and chart."""
