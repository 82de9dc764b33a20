"""Worker processes, and the scheduler that keeps them busy."""
