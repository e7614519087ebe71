"""The only part of `rex` that imports Django: settings, addresses, jobs, and the two processes."""
