"""A package into the model."""
