apiVersion: apps/v1
kind: Deployment
metadata: { name: flashgate-api }
spec:
  selector:
    matchLabels: { app: flashgate, role: api }
  template:
    metadata:
      labels: { app: flashgate, role: api }
    spec:
      # Kubernetes would otherwise set FLASHGATE_PORT to the Service's address.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 40
      securityContext: { runAsNonRoot: true }
      containers:
        - name: flashgate
          image: flashgate:0.1.0
          command: [flashgate, serve]
          envFrom: [{ secretRef: { name: flashgate } }]
          env:
            - { name: FLASHGATE_ROLE, value: api }
            # The ingress controller arrives from the cluster's own network. Narrow this to its pods' range if you can.
            - {
                name: FLASHGATE_TRUSTED_PROXIES,
                value: "10.0.0.0/8,172.16.0.0/12,192.168.0.0/16,100.64.0.0/10,fc00::/7",
              }
          ports: [{ name: http, containerPort: 8080 }]
          resources:
            requests: { cpu: "1", memory: 512Mi }
            limits: { memory: 1Gi }
          securityContext: { readOnlyRootFilesystem: true, allowPrivilegeEscalation: false }
          startupProbe: { httpGet: { path: /healthz, port: http }, periodSeconds: 2, failureThreshold: 60 }
          livenessProbe: { httpGet: { path: /healthz, port: http }, timeoutSeconds: 5, failureThreshold: 6 }
          # Not /readyz: while Redis is away that would take out every node, and payments with them.
          readinessProbe: { httpGet: { path: /healthz, port: http }, periodSeconds: 2, timeoutSeconds: 5 }
          # Goes on serving until the Service has dropped it.
          lifecycle: { preStop: { exec: { command: [sleep, "5"] } } }
---
apiVersion: v1
kind: Service
metadata: { name: flashgate }
spec:
  selector: { app: flashgate, role: api }
  ports: [{ name: http, port: 80, targetPort: http }]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: flashgate-api }
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app: flashgate, role: api }
---
# A rush is over before an autoscaler acts: raise minReplicas before the opening.
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: { name: flashgate-api }
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: flashgate-api }
  minReplicas: 2
  maxReplicas: 20
  metrics:
    - type: Resource
      resource: { name: cpu, target: { type: Utilization, averageUtilization: 50 } }
