"""What all visitors share: the process, its memory and its disk."""
