"""Learners and agents that a user has written, each in one plain Python file."""
