# Stride on a cluster. docs/deploying.md says how to fill in secrets/ and apply this.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: stride

resources:
  - namespace.yaml
  - server.yaml
  - ingress.yaml
  - workers.yaml
  - gpu-workers.yaml
  - nats.yaml
  - network.yaml

# Give each the newName and newTag under which you pushed it. All must come from one build.
images:
  - name: stride-server
  - name: stride-cpu-worker
  - name: stride-cuda-worker
  - name: stride-hip-worker

configMapGenerator:
  - name: site
    literals:
      - HOST=stride.example.edu

replacements:
  - source: {kind: ConfigMap, name: site, fieldPath: data.HOST}
    targets:
      - select: {kind: Ingress}
        fieldPaths: [spec.rules.0.host, spec.tls.0.hosts.0]

# A missing file stops kubectl, and a changed one restarts the pods that use it.
secretGenerator:
  - name: server
    envs: [secrets/server.env]
  - name: server-credential
    files: [secrets/server.cred]
  - name: worker-credential
    files: [secrets/worker.cred]
  - name: nats
    files: [secrets/nats/nats.conf, secrets/nats/broker.crt, secrets/nats/broker.key]
