# Wardiary on PostgreSQL. Set POSTGRES_PASSWORD and WARDIARY_ADMIN_TOKEN, in the environment or
# in a file named .env, then run: docker compose up
services:
  wardiary:
    build: . # the image has its own health check, on /healthz
    environment:
      WARDIARY_DATABASE_URL: postgresql://wardiary@postgres/wardiary
      # Kept out of the URL, so that it may hold any character.
      PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD to a password for the database}
      WARDIARY_ADMIN_TOKEN: ${WARDIARY_ADMIN_TOKEN:?Set WARDIARY_ADMIN_TOKEN to a long random secret, such as the output of openssl rand -hex 32}
      WARDIARY_PUBLIC_URL: ${WARDIARY_PUBLIC_URL:-}
      WARDIARY_CORS_ORIGINS: ${WARDIARY_CORS_ORIGINS:-}
      WARDIARY_WEBHOOK_HOSTS: ${WARDIARY_WEBHOOK_HOSTS:-}
      WARDIARY_ACCESS_LOG: ${WARDIARY_ACCESS_LOG:-}
      # Whose X-Forwarded-* headers to believe. To the container, no proxy is at 127.0.0.1.
      FORWARDED_ALLOW_IPS: ${FORWARDED_ALLOW_IPS:-127.0.0.1}
    volumes:
      - backups:/backups
    ports:
      # This machine only, unless WARDIARY_PUBLISH says otherwise, as in 0.0.0.0:8000.
      - "${WARDIARY_PUBLISH:-127.0.0.1:8000}:8000"
    depends_on:
      postgres:
        condition: service_healthy
    cap_drop: [ALL]
    restart: unless-stopped

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: wardiary
      POSTGRES_DB: wardiary
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD to a password for the database}
    volumes:
      - campaigns:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the server that sets up a new volume answers on the socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=wardiary]
      interval: 5s
      timeout: 3s
      retries: 12
    restart: unless-stopped

volumes:
  backups:
  campaigns:
