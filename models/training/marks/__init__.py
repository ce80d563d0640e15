"""The network that finds the marks of switches, checkboxes and radio buttons."""
