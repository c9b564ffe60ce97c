# PostgreSQL, two replicas and a balancer, on http://127.0.0.1:8080.
#
#   echo "GROUNDPLAN_SECRET_KEYS=$(openssl rand -base64 32)" >> .env
#   docker compose up --build --wait
#   docker compose exec groundplan groundplan account create NAME
#
# Keep the key: stored GitHub credentials cannot be read without it. Other settings go in .env too. Only
# the balancer's port is published. To change the database's passwords, set POSTGRES_PASSWORD and
# GROUNDPLAN_DB_PASSWORD before the first start.
#
# With a GitHub App, say in .env who may sign in: GROUNDPLAN_ALLOWED_USERS=ada,grace or GROUNDPLAN_ALLOWED_ORGS=acme.
# GROUNDPLAN_ALLOWED_USERS=* lets in any GitHub user. With neither setting, signing in makes no account.
name: groundplan

x-database-password: &database-password ${GROUNDPLAN_DB_PASSWORD:-groundplan}

x-replica: &replica
  build:
    context: .
    dockerfile: cmd/groundplan/Dockerfile
    args:
      VERSION: ${GROUNDPLAN_VERSION:-dev}
  command: [serve]
  restart: unless-stopped
  init: true # reaps the orphans of a cancelled git
  stop_grace_period: 40s
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  depends_on:
    postgres:
      condition: service_healthy
  env_file:
    - { path: .env, required: false }
  environment:
    DATABASE_URL: postgres://groundplan@postgres:5432/groundplan?sslmode=disable
    PGPASSWORD: *database-password # outside the URL, so it needs no escaping
    POSTGRES_PASSWORD: "" # the superuser's, which .env may hold
    GROUNDPLAN_LISTEN: 0.0.0.0:8080
    GROUNDPLAN_METRICS_LISTEN: 0.0.0.0:9090
    GROUNDPLAN_PUBLIC_URL: ${GROUNDPLAN_PUBLIC_URL:-http://127.0.0.1:8080}
    GROUNDPLAN_TRUSTED_PROXIES: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16
    GROUNDPLAN_DRAIN_DELAY: 3s # longer than the balancer's check takes to notice
    GROUNDPLAN_DATA_DIR: /var/lib/groundplan
    GROUNDPLAN_SECRET_KEYS: ${GROUNDPLAN_SECRET_KEYS:?make a key with `openssl rand -base64 32` and set it in the environment or in .env}
  healthcheck:
    test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8080/readyz"]
    interval: 5s
    timeout: 3s
    retries: 5
    start_period: 30s

services:
  postgres:
    image: postgres:17-bookworm
    restart: unless-stopped
    command: [postgres, -c, "shared_buffers=${POSTGRES_SHARED_BUFFERS:-512MB}"]
    shm_size: 256mb
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-postgres}
      POSTGRES_INITDB_ARGS: --locale=C.UTF-8 --encoding=UTF8
      GROUNDPLAN_DB_PASSWORD: *database-password
    configs:
      - source: database-init
        target: /docker-entrypoint-initdb.d/groundplan.sql
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the temporary server of the first start has only a socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=groundplan, --dbname=groundplan]
      interval: 2s
      timeout: 3s
      retries: 15
      start_period: 30s

  # Each replica has a cache of its own.
  groundplan:
    <<: *replica
    volumes:
      - data:/var/lib/groundplan
  groundplan-2:
    <<: *replica
    volumes:
      - data-2:/var/lib/groundplan

  balancer:
    image: caddy:2-alpine
    restart: unless-stopped
    depends_on:
      groundplan:
        condition: service_healthy
      groundplan-2:
        condition: service_healthy
    configs:
      - source: balancer
        target: /etc/caddy/Caddyfile
    ports:
      - 127.0.0.1:8080:8080
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8080/readyz"]
      interval: 5s
      timeout: 3s
      retries: 5

configs:
  # Row-level security does not bind a superuser, so the service gets its own role.
  database-init:
    content: |
      \getenv password GROUNDPLAN_DB_PASSWORD
      CREATE ROLE groundplan LOGIN NOSUPERUSER NOBYPASSRLS NOCREATEDB NOCREATEROLE PASSWORD :'password';
      CREATE DATABASE groundplan OWNER groundplan;
  balancer:
    content: |
      {
        admin off
        auto_https off
      }
      :8080 {
        reverse_proxy groundplan:8080 groundplan-2:8080 {
          lb_policy least_conn
          lb_try_duration 5s
          health_uri /readyz
          health_interval 1s
          # Whatever terminates TLS in front of this may say whom it forwards for.
          trusted_proxies private_ranges
          transport http {
            keepalive 60s # shorter than a replica keeps an idle connection
          }
        }
      }

volumes:
  postgres:
  data:
  data-2:
