# For the official NATS chart, 1.x, as the release "nats". See docs/deployment.md.
config:
  cluster:
    enabled: true
    replicas: 3
  jetstream:
    enabled: true
    fileStore:
      enabled: true
      maxSize: 45Gi
      pvc:
        enabled: true
        size: 50Gi
    memoryStore:
      enabled: true
      maxSize: 256Mi
    merge:
      # Without this, a power cut loses events that were acknowledged in the two minutes before it.
      sync_interval: always
  merge:
    accounts:
      WADI:
        jetstream: enabled
        users:
          - { user: wadi, password: << $WADI_PASSWORD_QUOTED >> }
      SYS:
        users:
          - { user: system, password: << $SYSTEM_PASSWORD_QUOTED >> }
    system_account: SYS

container:
  env:
    GOMEMLIMIT: 3500MiB
    # nats-server parses a variable's value. The quotes keep one that starts with a digit a string.
    SYSTEM_PASSWORD:
      valueFrom:
        secretKeyRef: { name: wadi, key: NATS_SYSTEM_PASSWORD }
    SYSTEM_PASSWORD_QUOTED: '"$(SYSTEM_PASSWORD)"'
    WADI_PASSWORD:
      valueFrom:
        secretKeyRef: { name: wadi, key: NATS_WADI_PASSWORD }
    WADI_PASSWORD_QUOTED: '"$(WADI_PASSWORD)"'
  merge:
    resources:
      requests: { cpu: "2", memory: 4Gi }
      limits: { memory: 4Gi }

podTemplate:
  topologySpreadConstraints:
    kubernetes.io/hostname:
      maxSkew: 1
      whenUnsatisfiable: DoNotSchedule

promExporter:
  enabled: true
  port: 7777
  merge:
    # The chart's -jsz=all would add series for every subscriber's short-lived consumer, named after its tenant.
    args: [-port=7777, -prefix=nats, -varz, -jsz=streams, "http://localhost:8222/"]
