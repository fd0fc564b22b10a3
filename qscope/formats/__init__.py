"""The files that Qscope reads and writes. None of them can run code."""
