"""The self-extracting `.run` package."""

from opsmath.package.installer import write_installer

__all__ = ["write_installer"]
