"""Reports: their content as plain data, and the same as a PDF."""
