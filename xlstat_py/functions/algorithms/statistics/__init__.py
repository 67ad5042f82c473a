"""What the statistical families share: centred sums, sorted samples, densities and fits."""
