"""Runs the Go templates of ApplicationSets and ResourceSets, in a sandbox and within bounds."""
