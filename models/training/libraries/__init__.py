"""Screens made of real component libraries, labelled from their DOM."""
