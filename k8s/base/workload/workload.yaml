apiVersion: apps/v1
kind: Deployment
metadata:
  name: taletorium
spec:
  template:
    metadata:
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "8080"
    spec:
      serviceAccountName: taletorium
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 40
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        fsGroup: 10001
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {}
      containers:
        - name: taletorium
          image: taletorium
          args: [serve, $(SERVICE)]
          env:
            - name: SERVICE
              valueFrom:
                fieldRef:
                  fieldPath: metadata.labels['app.kubernetes.io/component']
            - name: TALETORIUM_THREADS
              valueFrom:
                resourceFieldRef:
                  resource: limits.cpu
          ports:
            - name: grpc
              containerPort: 50051
            - name: http
              containerPort: 8080
          startupProbe:
            grpc:
              port: 50051
            periodSeconds: 2
            failureThreshold: 150
          readinessProbe:
            grpc:
              port: 50051
            timeoutSeconds: 3
          livenessProbe:
            httpGet:
              path: /healthz
              port: http
            timeoutSeconds: 5
          lifecycle:
            preStop:
              sleep:
                seconds: 5 # for an ingress to hear that the pod is leaving, before it refuses calls
          resources:
            requests:
              cpu: 250m
              memory: 1Gi
            limits:
              cpu: "2"
              memory: 3Gi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: tmp
              mountPath: /tmp
      volumes:
        - name: tmp
          emptyDir: {}
---
apiVersion: v1
kind: Service
metadata:
  name: taletorium
spec:
  clusterIP: None # headless, so that a gRPC client can spread its calls over the replicas
  ports:
    - name: grpc
      port: 50051
    - name: http
      port: 8080
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: taletorium
automountServiceAccountToken: false
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: taletorium
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {}
