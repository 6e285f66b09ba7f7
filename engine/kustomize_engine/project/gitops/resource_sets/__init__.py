"""Expands a ResourceSet of flux-operator into the objects that it applies."""
