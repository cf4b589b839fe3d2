"""The command line. Each action's module has run(options), which prints and returns the exit status."""
