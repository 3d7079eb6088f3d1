title: Splitting a bill loses cents
limits:
  seconds: 120
  memory_mb: 1024
