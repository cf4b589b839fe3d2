"""The actions of the command line. Each module has run(options), which returns the exit status."""
