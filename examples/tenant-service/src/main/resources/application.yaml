tenants:
  # Without tenants.kubeconfig, the service connects as kubectl would, or as its Pod.
  platform: classpath:platform.yaml
  endpoint-range: 192.0.2.20-192.0.2.120
  root-images:
    "[v1.33.4]": registry.example/node:1.33.4
    "[v1.34.1]": registry.example/node:1.34.1
  timeout: 1h
  carry-on-interval: PT30S

management.endpoints.web.exposure.include: health, metrics
