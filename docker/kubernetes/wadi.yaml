# The gateways. They need the secret "wadi" and the NATS release "nats" in their namespace. See docs/deployment.md.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: wadi
spec:
  replicas: 2
  minReadySeconds: 10
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  selector:
    matchLabels: { app.kubernetes.io/name: wadi }
  template:
    metadata:
      labels: { app.kubernetes.io/name: wadi }
    spec:
      # A service named wadi-http would otherwise set WADI_HTTP_PORT to tcp://..., and Wadi would refuse to start.
      enableServiceLinks: false
      automountServiceAccountToken: false
      # The pause before the stop, and up to 25 seconds to finish what is in flight.
      terminationGracePeriodSeconds: 40
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile: { type: RuntimeDefault }
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app.kubernetes.io/name: wadi }
      containers:
        - name: wadi
          # Build docker/Dockerfile, push it, and name it here.
          image: wadi:0.1.0
          ports:
            - { name: http, containerPort: 8080 }
            - { name: internal, containerPort: 8081 }
          env:
            - { name: WADI_NATS_URL, value: "nats://nats:4222" }
            - { name: WADI_NATS_USER, value: wadi }
            - { name: WADI_NATS_REPLICAS, value: "3" }
            - name: WADI_NATS_PASSWORD
              valueFrom:
                secretKeyRef: { name: wadi, key: NATS_WADI_PASSWORD }
            - name: WADI_AUTH_SECRET
              valueFrom:
                secretKeyRef: { name: wadi, key: WADI_AUTH_SECRET }
          resources:
            requests: { cpu: "2", memory: 2Gi }
            limits: { memory: 2Gi }
          startupProbe:
            httpGet: { path: /observe/health/live, port: internal }
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: { path: /observe/health/live, port: internal }
            periodSeconds: 10
            timeoutSeconds: 5
          # Four failures take longer than a NATS election.
          readinessProbe:
            httpGet: { path: /observe/health/ready, port: internal }
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 4
          lifecycle:
            # Proxies go on sending for a moment after a pod has left its service.
            preStop:
              exec: { command: [sleep, "5"] }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: tmp, mountPath: /tmp }
      volumes:
        - name: tmp
          emptyDir: { sizeLimit: 256Mi }
---
apiVersion: v1
kind: Service
metadata:
  name: wadi
spec:
  selector: { app.kubernetes.io/name: wadi }
  # For SignalR's long polling. An ingress that bypasses the service needs its own affinity.
  sessionAffinity: ClientIP
  ports:
    - { name: http, port: 8080, targetPort: http }
---
# Apart from the other, so that exposing that one cannot expose this port.
apiVersion: v1
kind: Service
metadata:
  name: wadi-internal
spec:
  selector: { app.kubernetes.io/name: wadi }
  ports:
    - { name: internal, port: 8081, targetPort: internal }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: wadi
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app.kubernetes.io/name: wadi }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: wadi
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: wadi }
  policyTypes: [Ingress]
  ingress:
    - ports: [{ port: 8080 }]
    - ports: [{ port: 8081 }]
      from:
        - namespaceSelector:
            matchLabels: { kubernetes.io/metadata.name: monitoring }
        - podSelector:
            matchLabels: { wadi-internal-access: "true" }
---
# The chart's routes between servers, and its monitoring port, take no password. Clients' port 4222 does.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: nats
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/instance: nats, app.kubernetes.io/component: nats }
  policyTypes: [Ingress]
  ingress:
    - ports: [{ port: 4222 }]
    - ports: [{ port: 6222 }]
      from:
        - podSelector:
            matchLabels: { app.kubernetes.io/instance: nats, app.kubernetes.io/component: nats }
    - ports: [{ port: 7777 }]
      from:
        - namespaceSelector:
            matchLabels: { kubernetes.io/metadata.name: monitoring }
