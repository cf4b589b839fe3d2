"""Operator folders that stand alone in a checkout of ops-math."""
