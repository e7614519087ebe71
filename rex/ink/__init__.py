"""A file becomes clean ink: `decode` reads it, and `find` runs the other modules in order."""
