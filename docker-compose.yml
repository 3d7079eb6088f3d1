# The service on PostgreSQL and Redis, with any number of workers. docs/workers.md says how to start it.
name: fixbond

x-fixbond: &fixbond
  build: .
  init: true
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]

x-redis-url: &redis-url redis://:${REDIS_PASSWORD:?Set REDIS_PASSWORD in .env}@redis:6379

services:
  postgres:
    # The version of the pg_dump in fixbond's image, which `fixbond backup` runs.
    image: postgres:15
    restart: unless-stopped
    # A failed statement, and the detail of its error, can quote a secret.
    command: [postgres, -c, log_min_error_statement=panic, -c, log_error_verbosity=terse]
    environment:
      POSTGRES_USER: fixbond
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    volumes: [database:/var/lib/postgresql/data]
    networks: [database]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, fixbond]
      interval: 3s
      retries: 20

  redis:
    image: redis:7
    restart: unless-stopped
    user: redis
    # It keeps nothing on disk, since the queue is rebuilt from PostgreSQL. The password stays off the command line.
    command:
      - sh
      - -c
      - |
        exec redis-server - <<SETTINGS
        requirepass $$REDISCLI_AUTH
        save ""
        SETTINGS
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?Set REDIS_PASSWORD in .env}
    networks: [queue]
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 3s
      retries: 20

  serve:
    <<: *fixbond
    command: [serve]
    security_opt: [no-new-privileges:true]
    environment:
      DATABASE_URL: postgresql://fixbond:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}@postgres:5432/fixbond
      REDIS_URL: *redis-url
      FIXBOND_HOST: 0.0.0.0
      FIXBOND_PUBLIC_URL: ${FIXBOND_PUBLIC_URL:-http://127.0.0.1:8420}
      FIXBOND_TRUST_PROXY: ${FIXBOND_TRUST_PROXY:-}
      FIXBOND_CHAIN: ${FIXBOND_CHAIN:-shadow}
      # No candidate runs beside the keys.
      FIXBOND_WORKERS: "0"
    # Put a proxy that ends TLS in front of this port.
    ports: ["127.0.0.1:8420:8420"]
    volumes: [keys:/var/lib/fixbond]
    networks: [default, database, queue]
    stop_grace_period: 30s
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_healthy }
    healthcheck:
      test: [CMD, node, -e, "fetch('http://127.0.0.1:8420/healthz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
      interval: 10s
      start_period: 2m

  worker:
    <<: *fixbond
    # Plain HTTP, because it never leaves this host's own network.
    command: [worker, --allow-http]
    # What bubblewrap needs to make its namespaces. The worker stays an ordinary user with no capability.
    security_opt:
      - no-new-privileges:true
      - seccomp=./docker/worker-seccomp.json
      - systempaths=unconfined
      - apparmor=unconfined
    environment:
      FIXBOND_SERVER: http://serve:8420
      FIXBOND_TOKEN: ${FIXBOND_WORKER_TOKEN:-}
      FIXBOND_STRENGTH_SECONDS: ${FIXBOND_STRENGTH_SECONDS:-}
      REDIS_URL: *redis-url
    # Each worker gets a volume of its own, which holds only caches.
    volumes: [/var/lib/fixbond]
    networks: [default, queue]
    stop_grace_period: 75s
    depends_on:
      serve: { condition: service_healthy }

networks:
  database: { internal: true }
  queue: { internal: true }

volumes:
  database:
  keys:
