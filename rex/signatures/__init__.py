"""Is this signature genuine: scanned, or recorded by a pen."""
