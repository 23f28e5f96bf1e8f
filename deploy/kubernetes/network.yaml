# A worker, which runs learners' code, takes no connection, and reaches only NATS and DNS.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: worker
spec:
  podSelector:
    matchLabels: {app: worker}
  policyTypes: [Ingress, Egress]
  egress:
    - to:
        - podSelector:
            matchLabels: {app: nats}
      ports: [{port: 4222}]
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
---
# NATS's monitor asks for no credential.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: nats
spec:
  podSelector:
    matchLabels: {app: nats}
  ingress:
    - ports: [{port: 4222}]
