"""Programs for developing the project. They do not ship."""
