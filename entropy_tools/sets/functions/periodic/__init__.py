"""The bounds, packings and nets that `Sobolev` and `Analytic` share."""
