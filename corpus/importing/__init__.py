"""From a folder, an archive or an upload to documents: start, list the files, work through them."""
