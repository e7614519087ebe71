"""HTTP: the ports that Rex listens on, its middleware and health check, and its own requests."""
