apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: shop-staging
resources:
  - ../../base
configMapGenerator:
  - name: settings
    namespace: shop
    behavior: merge
    literals:
      - LOG_LEVEL=debug
      - REPLICAS=2
# Scale every Deployment but the batch ones.
replacements:
  - source:
      kind: ConfigMap
      name: settings
      fieldPath: data.REPLICAS
    targets:
      - select:
          kind: Deployment
        reject:
          - kind: Deployment
            labelSelector: tier=batch
        fieldPaths:
          - spec.replicas
