"""Long work: jobs, the workers that do them, and the supervisor that keeps those alive."""
