"""Whatever chooses moves or learns. Nothing here draws, or reads or writes a file."""
