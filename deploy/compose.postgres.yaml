# Keeps the tales in PostgreSQL. Those in the SQLite file stay where they are.
services:
  taletorium:
    environment:
      TALETORIUM_DATABASE: postgresql://taletorium@postgres/taletorium
      PGPASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
    depends_on:
      postgres:
        condition: service_healthy
  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: taletorium
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the server that sets up a new volume listens only on its socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=taletorium]
      interval: 5s
      start_period: 1m
    restart: unless-stopped
volumes:
  postgres:
