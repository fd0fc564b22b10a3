"""Qscope's games as Gymnasium and PettingZoo environments, and their environments as ours."""
