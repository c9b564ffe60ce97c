# PostgreSQL and the service, on http://127.0.0.1:8080.
#
#   echo "GROUNDPLAN_SECRET_KEYS=$(openssl rand -base64 32)" >> .env
#   docker compose up --build --wait
#   docker compose exec groundplan groundplan account create NAME
#
# Keep the key: stored GitHub credentials cannot be read without it. The
# database's port is not published. To change its passwords, set
# POSTGRES_PASSWORD and GROUNDPLAN_DB_PASSWORD before the first start.
name: groundplan

services:
  postgres:
    image: postgres:17-bookworm
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-postgres}
      POSTGRES_INITDB_ARGS: --locale=C.UTF-8 --encoding=UTF8
      GROUNDPLAN_DB_PASSWORD: &database-password ${GROUNDPLAN_DB_PASSWORD:-groundplan}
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

  groundplan:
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
    environment:
      DATABASE_URL: postgres://groundplan@postgres:5432/groundplan?sslmode=disable
      PGPASSWORD: *database-password # outside the URL, so it needs no escaping
      GROUNDPLAN_LISTEN: 0.0.0.0:8080
      GROUNDPLAN_PUBLIC_URL: ${GROUNDPLAN_PUBLIC_URL:-http://127.0.0.1:8080}
      GROUNDPLAN_DATA_DIR: /var/lib/groundplan
      GROUNDPLAN_SECRET_KEYS: ${GROUNDPLAN_SECRET_KEYS:?make a key with `openssl rand -base64 32` and set it in the environment or in .env}
    ports:
      - 127.0.0.1:8080:8080
    volumes:
      - data:/var/lib/groundplan
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8080/readyz"]
      interval: 5s
      timeout: 3s
      retries: 5
      start_period: 30s

configs:
  # Row-level security does not bind a superuser, so the service gets its own role.
  database-init:
    content: |
      \getenv password GROUNDPLAN_DB_PASSWORD
      CREATE ROLE groundplan LOGIN NOSUPERUSER NOBYPASSRLS NOCREATEDB NOCREATEROLE PASSWORD :'password';
      CREATE DATABASE groundplan OWNER groundplan;

volumes:
  postgres:
  data:
