apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - web.yaml
  - worker.yaml
  - uploads.yaml
configMapGenerator:
  - name: settings
    namespace: shop
    envs:
      - settings.env
