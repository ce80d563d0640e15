"""Synthetic screens, rendered by Chromium and labelled from the DOM."""
