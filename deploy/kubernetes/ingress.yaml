# These annotations are ingress-nginx's. Any controller must do the same: keep a browser to one
# server by a cookie, stream responses, wait out a sweep, and accept a notebook of 16 MiB.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: stride
  annotations:
    nginx.ingress.kubernetes.io/affinity: cookie
    nginx.ingress.kubernetes.io/affinity-mode: persistent
    nginx.ingress.kubernetes.io/proxy-buffering: "off"
    nginx.ingress.kubernetes.io/proxy-read-timeout: "3600"
    nginx.ingress.kubernetes.io/proxy-body-size: 16m
spec:
  tls:
    - hosts: [set-by-kustomization]
      secretName: stride-tls
  rules:
    - host: set-by-kustomization
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: server
                port: {name: http}
