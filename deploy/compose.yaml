# From the repository's root, with WEB_TOKEN and POSTGRES_PASSWORD in .env:
#   docker compose --env-file .env --file deploy/compose.yaml up --build
name: redraft

services:
  redraft:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    env_file:
      - path: ../.env
        required: false
    environment:
      DATABASE_URL: postgres://redraft@postgres/redraft
      PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
      WEB_TOKEN: ${WEB_TOKEN:?Set WEB_TOKEN in .env}
      DATA_DIR: /data
      PORT: "8080"
    ports:
      - 127.0.0.1:8080:8080
    volumes:
      - models:/data
      # - ../redraft.toml:/home/redraft/redraft.toml:ro
    depends_on:
      postgres:
        condition: service_healthy
    restart: unless-stopped
    stop_grace_period: 30s

  postgres:
    image: pgvector/pgvector:pg17
    environment:
      POSTGRES_USER: redraft
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=redraft]
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  models:
  postgres:
