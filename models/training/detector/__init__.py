"""The detector: text lines, icons, targets with their roles and states, and scrolling regions."""
