"""Evaluates kustomizations as kustomize 5.8.1 does, and remembers why."""

__all__: list[str] = []
