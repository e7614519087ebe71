"""Groups of writers: their statistics, how two differ, and the reference that Rex ships."""
