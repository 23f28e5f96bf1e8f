# Each pod has one card, from its vendor's device plug-in. Raise the replicas of the kind that you have.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: cuda-worker
spec:
  replicas: 0
  selector:
    matchLabels: {app: worker, hardware: cuda}
  template:
    metadata:
      labels: {app: worker, hardware: cuda}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      terminationGracePeriodSeconds: 45
      containers:
        - name: worker
          image: stride-cuda-worker
          args: [worker, "--nats=tls://nats:4222", --credential=/credential/worker.cred, "--spaces=cuda"]
          resources:
            limits: {cpu: "2", memory: 16Gi, nvidia.com/gpu: 1}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: credential, mountPath: /credential, readOnly: true}
            - {name: scratch, mountPath: /tmp}
      volumes:
        - name: credential
          secret: {secretName: worker-credential, defaultMode: 0440}
        - name: scratch
          emptyDir: {sizeLimit: 2Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: hip-worker
spec:
  replicas: 0
  selector:
    matchLabels: {app: worker, hardware: hip}
  template:
    metadata:
      labels: {app: worker, hardware: hip}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      terminationGracePeriodSeconds: 45
      containers:
        - name: worker
          image: stride-hip-worker
          args: [worker, "--nats=tls://nats:4222", --credential=/credential/worker.cred, "--spaces=hip"]
          resources:
            limits: {cpu: "2", memory: 16Gi, amd.com/gpu: 1}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: credential, mountPath: /credential, readOnly: true}
            - {name: scratch, mountPath: /tmp}
      volumes:
        - name: credential
          secret: {secretName: worker-credential, defaultMode: 0440}
        - name: scratch
          emptyDir: {sizeLimit: 2Gi}
