apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: shop
spec:
  replicas: 6
  template:
    spec:
      containers:
        - name: web
          resources:
            limits:
              memory: 512Mi
