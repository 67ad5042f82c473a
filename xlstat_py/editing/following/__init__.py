"""Each kind of thing that names cells, and how it follows when they move or what they are in is renamed."""
