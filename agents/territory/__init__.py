"""Go by territory: a network that foresees who will own each point."""
