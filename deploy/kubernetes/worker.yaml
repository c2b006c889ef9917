apiVersion: apps/v1
kind: Deployment
metadata: { name: flashgate-worker }
spec:
  selector:
    matchLabels: { app: flashgate, role: worker }
  template:
    metadata:
      labels: { app: flashgate, role: worker }
    spec:
      enableServiceLinks: false
      securityContext: { runAsNonRoot: true }
      containers:
        - name: flashgate
          image: flashgate:0.1.0
          command: [flashgate, serve]
          envFrom: [{ secretRef: { name: flashgate } }]
          env: [{ name: FLASHGATE_ROLE, value: worker }]
          ports: [{ name: http, containerPort: 8080 }]
          resources:
            requests: { cpu: 500m, memory: 256Mi }
            limits: { memory: 1Gi }
          securityContext: { readOnlyRootFilesystem: true, allowPrivilegeEscalation: false }
          startupProbe: { httpGet: { path: /healthz, port: http }, periodSeconds: 2, failureThreshold: 60 }
          livenessProbe: { httpGet: { path: /healthz, port: http }, timeoutSeconds: 5, failureThreshold: 6 }
          readinessProbe: { httpGet: { path: /readyz, port: http }, timeoutSeconds: 5 }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: flashgate-worker }
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app: flashgate, role: worker }
---
# Needs a custom metrics adapter, such as prometheus-adapter. Every worker reports the same age, so the number of
# workers is multiplied by age / 2 s. One sale is recorded by one transaction at a time: more workers help more sales.
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: { name: flashgate-worker }
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: flashgate-worker }
  minReplicas: 2
  maxReplicas: 8
  metrics:
    - type: Pods
      pods:
        metric: { name: flashgate_backlog_age_seconds }
        target: { type: AverageValue, averageValue: "2" }
