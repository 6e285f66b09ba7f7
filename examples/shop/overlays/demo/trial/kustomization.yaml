apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
nameSuffix: -trial
resources:
  - ../../../base
labels:
  - pairs:
      track: trial
    includeSelectors: true
images:
  - name: example.com/shop/web
    newTag: 1.5.0-rc.1
