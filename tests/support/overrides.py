"""The path to the container that tests override, and an overlay that already has a patch."""

WEB = "spec.template.spec.containers.0"
PATCHED = """
    === prod/kustomization.yaml
    resources:
    - ../base
    patches:
    - patch: |-
        apiVersion: apps/v1
        kind: Deployment
        metadata:
          name: web
        spec:
          minReadySeconds: 5  # Slow to start.
"""
