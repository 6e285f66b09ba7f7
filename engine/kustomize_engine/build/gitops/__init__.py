"""What Flux and Argo CD do around `kustomize build`."""
