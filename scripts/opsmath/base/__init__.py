"""What every layer uses: errors, files, child processes, dtypes and progress."""
