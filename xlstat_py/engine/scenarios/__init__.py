"""Calculate with other inputs: sweeps, goal seek and data tables."""
