"""Learning experiments: learners, seeded trials, and their curve beside the theory."""
