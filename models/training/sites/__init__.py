"""Whole web apps' demo pages, whose labels are worked out from their DOM."""
