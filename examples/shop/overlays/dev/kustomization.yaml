apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: shop-dev
resources:
  - ../../base
# Bill the storage to the team that owns the web shop.
replacements:
  - source:
      kind: Deployment
      name: web
      fieldPath: metadata.labels[cost-centre.example.com/team]
    targets:
      - select:
          kind: PersistentVolumeClaim
        fieldPaths:
          - metadata.labels.team
        options:
          create: true
