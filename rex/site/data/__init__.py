"""Where things are kept: the data folder, stored files, locks, deletion and backups."""
