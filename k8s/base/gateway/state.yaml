apiVersion: apps/v1
kind: Deployment
metadata:
  name: taletorium
spec:
  replicas: 1 # the tales are in one SQLite file
  strategy:
    type: Recreate
  template:
    spec:
      containers:
        - name: taletorium
          envFrom:
            - secretRef:
                name: taletorium-keys
          env:
            - name: TALETORIUM_STORY_ADDRESS
              value: dns:///taletorium-story:50051
            - name: TALETORIUM_GRAPH_ADDRESS
              value: dns:///taletorium-graph:50051
            - name: TALETORIUM_MAPPING_ADDRESS
              value: dns:///taletorium-mapping:50051
            - name: TALETORIUM_LAYOUT_ADDRESS
              value: dns:///taletorium-layout:50051
            - name: TALETORIUM_SKETCH_ADDRESS
              value: dns:///taletorium-sketch:50051
            - name: TALETORIUM_RENDER_ADDRESS
              value: dns:///taletorium-render:50051
          resources:
            requests:
              memory: 256Mi
            limits:
              memory: 1Gi
          volumeMounts:
            - name: tales
              mountPath: /data
      volumes:
        - name: tales
          persistentVolumeClaim:
            claimName: tales
