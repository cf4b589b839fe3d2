"""An operator's example programs."""
