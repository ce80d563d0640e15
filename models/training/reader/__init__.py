"""The line reader: a convolutional CTC network for Latin script."""
