"""Files under unsaved buffers, memoisation over them, and settings."""
