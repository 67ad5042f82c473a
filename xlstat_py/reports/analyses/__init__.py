"""A module or a package for each analysis. `composition.ANALYSES` lists them."""
