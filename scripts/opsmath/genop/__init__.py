"""Creating a new operator from a template."""
