# Put REX_URL, REX_SECRET_KEY, DATABASE_PASSWORD, REX_BUCKET and the AWS_ variables in `.env`.
x-rex: &rex
  build: .
  restart: unless-stopped
  env_file: .env
  environment:
    REX_URL: ${REX_URL:?}
    REX_SECRET_KEY: ${REX_SECRET_KEY:?}
    REX_BUCKET: ${REX_BUCKET:?}
    REX_DATABASE_URL: postgres://rex:${DATABASE_PASSWORD:?}@database/rex
    REX_REDIS_URL: redis://broker
  depends_on:
    database: { condition: service_healthy }
    broker: { condition: service_started }

services:
  web:
    <<: *rex
    ports: ["127.0.0.1:8000:8000"] # for the proxy
  worker:
    <<: *rex
    command: rex worker
  database:
    image: postgres:15
    restart: unless-stopped
    environment: { POSTGRES_USER: rex, POSTGRES_PASSWORD: "${DATABASE_PASSWORD:?}" }
    healthcheck: { test: "pg_isready -h 127.0.0.1 -U rex", interval: 5s }
    volumes: ["rows:/var/lib/postgresql/data"]
  broker:
    image: redis:7
    restart: unless-stopped

volumes:
  rows:
