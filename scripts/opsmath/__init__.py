"""Write, check and ship Ascend C operators, with or without a CANN toolkit."""

__version__ = "0.1.0"
