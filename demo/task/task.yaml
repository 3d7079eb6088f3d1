title: Splitting a bill loses cents
runs: 2
limits:
  seconds: 120
  memory_mb: 1024
