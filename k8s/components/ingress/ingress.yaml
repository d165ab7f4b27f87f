apiVersion: v1
kind: Service
metadata:
  name: taletorium-web # some controllers cannot use a headless service
spec:
  selector:
    app.kubernetes.io/name: taletorium
    app.kubernetes.io/component: gateway
  ports:
    - name: http
      port: 80
      targetPort: http
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: taletorium
  annotations:
    # Any controller must pass streams on as they come, let a watch stay quiet, and take a request of 4 MB.
    nginx.ingress.kubernetes.io/proxy-buffering: "off"
    nginx.ingress.kubernetes.io/proxy-read-timeout: "3600"
    nginx.ingress.kubernetes.io/proxy-body-size: 4m
spec:
  tls:
    - hosts: [tales.example.org]
      secretName: taletorium-tls
  rules:
    - host: tales.example.org
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: taletorium-web
                port:
                  name: http
