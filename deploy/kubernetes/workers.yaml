# A worker sizes itself by its limits. With whole cores, and requests that equal the limits, the
# kubelet's static CPU policy gives it cores of its own, and learners' timings are steady.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: cpu-worker
spec:
  replicas: 2
  selector:
    matchLabels: {app: worker, hardware: cpu}
  template:
    metadata:
      labels: {app: worker, hardware: cpu}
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
          image: stride-cpu-worker
          args: [worker, "--nats=tls://nats:4222", --credential=/credential/worker.cred, "--spaces=threads,serial,sim"]
          resources:
            limits: {cpu: "4", memory: 8Gi}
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
