"""Differential variability of DNA methylation."""

from methvar.version import __version__ as __version__
