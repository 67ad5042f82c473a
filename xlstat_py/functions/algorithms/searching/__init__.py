"""The ways in which look-ups search a row or a column. Each is built once per range, through `Grid.memo`."""
