repo:
  namespace: treering
  api: v2.0
