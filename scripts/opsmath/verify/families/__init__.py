"""The families of cases. Each module has functions from a Survey and a call to start from, to further calls."""
