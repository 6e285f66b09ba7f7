"""Text to nodes with spans, and nodes to the text that kustomize prints."""
