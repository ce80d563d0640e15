"""The network that tells from a control's colours whether it is disabled."""
