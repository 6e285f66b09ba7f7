"""What is known in advance about kustomizations and Kubernetes objects."""

__all__: list[str] = []
