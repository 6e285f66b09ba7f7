apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
# The shop as it is, and a trial of the next release beside it.
resources:
  - ../../base
  - trial
