apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: tales
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 10Gi
