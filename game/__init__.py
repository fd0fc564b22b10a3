"""The rules of every game, compiled and written once. Nothing here knows of agents or drawing."""
