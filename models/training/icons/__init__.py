"""The icon namer: a small classifier over crops of single icons."""
