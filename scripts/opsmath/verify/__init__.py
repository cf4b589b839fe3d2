"""Checking operators against their references, on cases derived from their descriptions."""
