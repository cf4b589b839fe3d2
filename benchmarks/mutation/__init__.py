"""Would --verify have noticed? See docs/mutation.md."""
