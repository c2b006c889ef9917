# Only the buyers' and the shop's routes are public. For the console: kubectl port-forward service/flashgate 8080:80
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: { name: flashgate }
spec:
  tls: [{ hosts: [flash.shop.example], secretName: flashgate-tls }] # CHANGE
  rules:
    - host: flash.shop.example # CHANGE
      http:
        paths:
          - { path: /s, pathType: Prefix, backend: { service: { name: flashgate, port: { name: http } } } }
          - { path: /embed.js, pathType: Prefix, backend: { service: { name: flashgate, port: { name: http } } } }
          - { path: /v1/storefront, pathType: Prefix, backend: { service: { name: flashgate, port: { name: http } } } }
          - { path: /v1/sales, pathType: Prefix, backend: { service: { name: flashgate, port: { name: http } } } }
          - { path: /v1/orders, pathType: Prefix, backend: { service: { name: flashgate, port: { name: http } } } }
          - { path: /v1/payments, pathType: Prefix, backend: { service: { name: flashgate, port: { name: http } } } }
          - { path: /v1/me, pathType: Prefix, backend: { service: { name: flashgate, port: { name: http } } } }
          - { path: /v1/time, pathType: Prefix, backend: { service: { name: flashgate, port: { name: http } } } }
          - { path: /v1/pictures, pathType: Prefix, backend: { service: { name: flashgate, port: { name: http } } } }
          - { path: /v1/sites, pathType: Prefix, backend: { service: { name: flashgate, port: { name: http } } } }
          - { path: /v1/shop, pathType: Prefix, backend: { service: { name: flashgate, port: { name: http } } } }
