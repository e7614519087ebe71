"""Groups of writers, summarised and compared."""
