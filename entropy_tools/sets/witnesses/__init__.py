"""Packings, nets and their checks that several families of functions share."""
