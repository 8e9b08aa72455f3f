"""From a located grid of cells to a `Table`."""
