"""Differential variability of DNA methylation."""

__version__ = "0.1.0"
