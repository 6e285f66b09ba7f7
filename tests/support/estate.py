"""An overlay with every usual kind of step, over as many small bases as are asked for."""

APP = """\
apiVersion: v1
kind: ServiceAccount
metadata: {name: NAME}
---
apiVersion: v1
kind: Service
metadata: {name: NAME}
spec: {selector: {app: NAME}, ports: [{port: 80, targetPort: http}]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: NAME}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
subjects: [{kind: ServiceAccount, name: NAME}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: NAME}
spec:
  selector: {matchLabels: {app: NAME}}
  template:
    metadata:
      labels: {app: NAME}
    spec:
      serviceAccountName: NAME
      containers:
      - name: main
        image: example.com/NAME:1
        ports: [{name: http, containerPort: 80}]
        env:
        - name: A
          valueFrom:
            configMapKeyRef: {name: NAME, key: A}
        workingDir: /srv
"""
STEPS = """\
namespace: shop
namePrefix: p-
commonAnnotations:
  owner: web
labels:
- pairs: {team: a}
  includeSelectors: true
generatorOptions:
  labels: {made: here}
secretGenerator:
- name: login
  literals:
  - password=correct-horse-battery
patches:
- target: {kind: Deployment, name: app1}
  patch: |-
    - {op: add, path: /spec/minReadySeconds, value: 5}
- patch: |-
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: app2}
    spec: {paused: true}
replicas:
- {name: app1, count: 2}
replacements:
- source: {kind: Service, name: app1}
  targets:
  - select: {kind: Deployment, name: app2}
    fieldPaths: [metadata.annotations.owner]
images:
- {name: example.com/app1, newTag: v1}
- {name: example.com/app0, newTag: v0}
"""
DEPLOYERS = {
    "flux": """\
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: shop, namespace: flux-system}
spec:
  path: ./top
  sourceRef: {kind: GitRepository, name: flux-system}
  targetNamespace: live
  patches: [{target: {kind: Service}, patch: '[{op: add, path: /spec/type, value: NodePort}]'}]
""",
    "argocd": """\
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: shop}
spec:
  source: {path: top, kustomize: {commonLabels: {stage: live}}}
  destination: {namespace: shop}
""",
}


def estate(bases):
    names = [f"app{number}" for number in range(bases)]
    listed = "".join(f"- ../{name}\n" for name in names)
    files = {"top/kustomization.yaml": f"resources:\n{listed}{STEPS}"}
    for name in names:
        generator = f"configMapGenerator:\n- name: {name}\n  literals: [A=b]\n"
        files[f"{name}/kustomization.yaml"] = f"resources: [app.yaml]\n{generator}"
        files[f"{name}/app.yaml"] = APP.replace("NAME", name)
    return files
