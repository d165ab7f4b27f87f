apiVersion: apps/v1
kind: Deployment
metadata:
  name: taletorium-gateway
spec:
  replicas: null # the autoscaler's to set
  strategy:
    type: RollingUpdate
  template:
    spec:
      containers:
        - name: taletorium
          env:
            - name: TALETORIUM_DATABASE
              valueFrom:
                secretKeyRef:
                  name: taletorium-database
                  key: url
          volumeMounts:
            - mountPath: /data
              $patch: delete
      volumes:
        - name: tales
          $patch: delete
