"""Runs, matches and games. The window, the command line and the Python API all call these."""
