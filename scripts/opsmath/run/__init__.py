"""Programs that hold kernels and host code together: --run, --env, and the compiler behind both."""
