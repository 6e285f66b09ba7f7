"""A base, a component and two overlays that name objects in every way."""

SHOP = """
=== base/kustomization.yaml
namePrefix: shop-
resources:
  - web.yaml
configMapGenerator:
  - name: settings
    envs: [settings.env]
    files:
      - settings.yaml
secretGenerator:
  - name: login
    literals: [PASSWORD=hunter2]
vars:
  - name: MODE
    objref: {apiVersion: v1, kind: ConfigMap, name: settings}
    fieldref: {fieldPath: data.MODE}
=== base/settings.env
MODE=live
COLOUR=blue
=== base/settings.yaml
title: settings
=== base/web.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web # the workload
  labels: {app: web, example.com/tier: front}
spec:
  replicas: 1
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
        - name: app
          image: registry.example.com/web:1.0
          args: ["--mode=$(MODE)", --file=/settings]
          env:
            - name: COLOUR
              valueFrom:
                configMapKeyRef: {name: settings, key: COLOUR}
            - name: PASSWORD
              valueFrom:
                secretKeyRef: {name: login, key: PASSWORD}
          volumeMounts:
            - {name: settings, mountPath: /settings}
        - name: proxy
          image: envoy:2
      volumes:
        - name: settings
          configMap:
            name: settings # mounted
---
apiVersion: v1
kind: Service
metadata:
  name: web # the address
  labels: {app: web}
spec:
  ports: [{port: 80}]
=== extras/kustomization.yaml
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target: {name: web}
    patch: '[{"op": "add", "path": "/metadata/labels/extra", "value": "x"}]'
=== dev/kustomization.yaml
resources: [../base]
components: [../extras]
replicas:
  - {name: shop-web, count: 2}
=== prod/kustomization.yaml
namespace: prod
nameSuffix: -live
resources:
  - ../base
  - route.yaml
configMapGenerator:
  - name: settings
    behavior: merge
    literals: [COLOUR=red]
images:
  - {name: envoy, newTag: "3"}
patches:
  - path: size.yaml
  - path: ops.yaml
    target:
      kind: Deployment
      labelSelector: app=web
  - patch: |-
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: shop-settings
        labels: {checked: "yes"}
replacements:
  - source: {kind: ConfigMap, name: settings, fieldPath: data.COLOUR}
    targets:
      - select: {kind: Deployment, name: web}
        fieldPaths:
          - metadata.labels.[example.com/tier]
=== prod/size.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  template:
    spec:
      containers:
        - name: proxy
          image: envoy:2.1
=== prod/ops.yaml
- op: replace
  path: /spec/replicas
  value: 3
=== prod/route.yaml
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: route}
spec:
  rules:
    - backendRefs: [{name: shop-web, port: 80}]
"""
