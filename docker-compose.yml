# Redis, PostgreSQL, workers and the web page; see docs/deployment.md. Put the passwords in .env first.

x-environment: &environment
  WATCHER_DATA: /data
  WATCHER_REDIS_URL: redis://:${REDIS_PASSWORD:?put it in .env, as letters and digits}@redis:6379/0
  WATCHER_DATABASE_URL: postgresql://watcher@postgres:5432/watcher
  PGPASSWORD: ${POSTGRES_PASSWORD:?put it in .env}
  TZ: ${TZ:-UTC}

x-watcher: &watcher
  build:
    context: .
    args:
      BROWSER: ${WATCHER_BROWSER:-}
  init: true
  restart: unless-stopped
  stop_grace_period: 45s # for the last digest
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  environment: *environment
  working_dir: /config
  volumes:
    - data:/data
    - ./config:/config:ro
  depends_on:
    redis: {condition: service_healthy}
    postgres: {condition: service_healthy}

services:
  redis:
    image: redis:7-alpine
    restart: unless-stopped
    command: [redis-server, --dir, /data, --appendonly, "yes", --requirepass, "${REDIS_PASSWORD}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    volumes: ["redis:/data"]
    healthcheck:
      test: [CMD-SHELL, "redis-cli -p 6379 ping | grep -q PONG"]
      interval: 5s
      retries: 12

  postgres:
    image: postgres:15-alpine
    restart: unless-stopped
    environment:
      POSTGRES_USER: watcher
      POSTGRES_DB: watcher
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, since the server that first sets up the database listens on its socket alone.
      test: [CMD, pg_isready, -h, 127.0.0.1, -p, "5432", -U, watcher]
      interval: 5s
      retries: 12

  worker:
    <<: *watcher
    command: [watcher, run]
    healthcheck:
      test: [CMD, watcher, status, --here]
      interval: 60s
      timeout: 30s
      start_period: 30s

  web:
    <<: *watcher
    command: [watcher, serve, --host, 0.0.0.0, --port, "8787", --no-check]
    environment:
      <<: *environment
      WATCHER_PASSWORD: ${WATCHER_PASSWORD:?put the password for the web page in .env}
      WATCHER_TOKEN: ${WATCHER_TOKEN:-}
      WATCHER_WEB_HOSTS: web ${WATCHER_WEB_HOSTS:-}
    ports: ["127.0.0.1:8787:8787"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8787/health')"]
      interval: 30s
      timeout: 10s
      start_period: 30s

  scrapyd:
    <<: *watcher
    profiles: [scrapyd]
    # Scrapyd runs whatever code is uploaded, and an empty password would switch its login off.
    command: [sh, -c, ': "$${SCRAPYD_PASSWORD:?put it in .env}" && exec scrapyd --pidfile=']
    environment:
      <<: *environment
      SCRAPYD_BIND_ADDRESS: 0.0.0.0
      SCRAPYD_HTTP_PORT: "6800"
      SCRAPYD_USERNAME: watcher
      SCRAPYD_PASSWORD: ${SCRAPYD_PASSWORD:-}
    working_dir: /data # for its eggs and logs; the data folder remembers where the configuration is
    ports: ["127.0.0.1:6800:6800"]
    healthcheck:
      test: [CMD, python, -c, "import socket; socket.create_connection(('127.0.0.1', 6800))"]
      interval: 30s
      timeout: 10s

volumes:
  data:
  redis:
  postgres:
