"""A formula's tree to closures and generated loops."""
