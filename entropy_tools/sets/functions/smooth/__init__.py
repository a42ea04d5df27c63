"""The bounds, packings and nets that `Lipschitz` and `Holder` share."""
