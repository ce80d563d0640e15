"""Trains the networks that tapsight embeds. Run `make train`; models/README.md has the method."""
