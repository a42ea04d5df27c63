"""The bounds and nets of `Monotone` and `BoundedVariation`."""
