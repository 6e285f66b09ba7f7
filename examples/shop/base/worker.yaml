apiVersion: apps/v1
kind: Deployment
metadata:
  name: worker
  namespace: shop
  labels:
    tier: batch
spec:
  replicas: 1
  selector:
    matchLabels:
      app: worker
  template:
    metadata:
      labels:
        app: worker
    spec:
      containers:
        - name: worker
          image: example.com/shop/worker:1.4.0
          env:
            # The worker reads this ConfigMap through the API.
            - name: PRICING_CONFIG_MAP
              value: set-by-overlay
