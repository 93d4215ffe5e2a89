# Put POSTGRES_PASSWORD and FLEETDIFF_SECRET in .env, each from `openssl rand -hex 32`.
x-fleetdiff: &fleetdiff
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  depends_on:
    database:
      condition: service_healthy
  environment:
    DATABASE_URL: postgresql://fleetdiff:${POSTGRES_PASSWORD:?}@database/fleetdiff
    FLEETDIFF_SECRET: ${FLEETDIFF_SECRET:?}
    FLEETDIFF_PUBLIC_URL: ${FLEETDIFF_PUBLIC_URL:-http://127.0.0.1:3000}
    # Passed on from your shell or .env, where they are set.
    AWS_ACCESS_KEY_ID:
    AWS_SECRET_ACCESS_KEY:
    AWS_SESSION_TOKEN:
    AWS_REGION:

services:
  dashboard:
    <<: *fleetdiff
    ports:
      - 127.0.0.1:3000:3000

  worker:
    <<: *fleetdiff
    command: worker
    healthcheck:
      disable: true

  database:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: fleetdiff
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, fleetdiff]
      interval: 5s
    volumes:
      - database:/var/lib/postgresql/data

volumes:
  database:
