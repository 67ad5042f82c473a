"""What the engineering families share: Bessel approximations, complex text and units."""
