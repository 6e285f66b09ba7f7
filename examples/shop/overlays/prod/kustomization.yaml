apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: shop-prod
namePrefix: prod-
resources:
  - ../../base
images:
  - name: example.com/shop/web
    newTag: 1.4.2
patches:
  - path: web-capacity.yaml
configMapGenerator:
  - name: pricing
    files:
      - pricing.ini
secretGenerator:
  - name: payments
    literals:
      - API_KEY=not-a-real-key
replacements:
  - source:
      kind: ConfigMap
      name: pricing
      fieldPath: metadata.name
    targets:
      - select:
          name: worker
        fieldPaths:
          - spec.template.spec.containers.0.env.0.value
