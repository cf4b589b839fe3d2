"""The generator of docs/apis.md: what the simulator's headers declare, provided that the tests use all of it."""
