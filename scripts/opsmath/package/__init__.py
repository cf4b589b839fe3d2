"""The self-extracting `.run` package."""

from opsmath.package.installer import is_installer, write_installer

__all__ = ["is_installer", "write_installer"]
