"""The command line and the language server."""

__version__ = "0.1.0"
__all__ = ["__version__"]
