apiVersion: apps/v1
kind: Deployment
metadata:
  name: taletorium-writer
spec:
  strategy:
    type: Recreate # needs no second GPU
  selector:
    matchLabels:
      app.kubernetes.io/name: taletorium-writer
  template:
    metadata:
      labels:
        app.kubernetes.io/name: taletorium-writer
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        fsGroup: 10001
        seccompProfile:
          type: RuntimeDefault
      tolerations:
        - key: nvidia.com/gpu
          operator: Exists
          effect: NoSchedule
      containers:
        - name: vllm
          image: vllm/vllm-openai:v0.11.0
          command: [vllm, serve, $(MODEL), --port=8000, --max-model-len=4096]
          env:
            - name: MODEL
              valueFrom:
                configMapKeyRef:
                  name: taletorium-writer
                  key: model
            - name: HOME
              value: /cache
            - name: USER # torch asks for a name, and the image has none for this user
              value: writer
            - name: VLLM_NO_USAGE_STATS
              value: "1"
          ports:
            - name: http
              containerPort: 8000
          startupProbe:
            httpGet: {path: /health, port: http}
            failureThreshold: 180 # half an hour, to download the model
          readinessProbe:
            httpGet: {path: /health, port: http}
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /health, port: http}
            timeoutSeconds: 5
          resources:
            requests:
              cpu: "2"
              memory: 16Gi
              ephemeral-storage: 30Gi
            limits:
              memory: 24Gi
              nvidia.com/gpu: 1
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: cache, mountPath: /cache}
            - {name: tmp, mountPath: /tmp}
            - {name: shared-memory, mountPath: /dev/shm}
      volumes:
        - {name: cache, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
        - {name: shared-memory, emptyDir: {medium: Memory, sizeLimit: 2Gi}}
---
apiVersion: v1
kind: Service
metadata:
  name: taletorium-writer
spec:
  selector:
    app.kubernetes.io/name: taletorium-writer
  ports:
    - name: http
      port: 8000
---
# It asks for no key, so only story may call it.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: taletorium-writer
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: taletorium-writer
  ingress:
    - from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: taletorium
              app.kubernetes.io/component: story
      ports:
        - port: 8000
