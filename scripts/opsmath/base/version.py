"""The version of opsmath."""

VERSION = "0.1.0"
