# A server, workers, PostgreSQL and Redis. docs/deployment.md says how to use it.
x-refactorgpt: &refactorgpt
  build: .
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  environment:
    REFACTORGPT_PASSCODE: ${REFACTORGPT_PASSCODE:?choose a passcode for the class}
    REFACTORGPT_API_TOKEN: ${REFACTORGPT_API_TOKEN:-}
    REFACTORGPT_DATABASE_URL: postgresql://refactorgpt:${POSTGRES_PASSWORD:?choose a password of letters and digits}@postgres/refactorgpt
    REFACTORGPT_BROKER_URL: redis://redis:6379/0
    REFACTORGPT_RETENTION_DAYS: ${REFACTORGPT_RETENTION_DAYS:-}
    REFACTORGPT_MODEL: ${REFACTORGPT_MODEL:-}
    OPENAI_API_KEY: ${OPENAI_API_KEY:-}
    OPENAI_BASE_URL: ${OPENAI_BASE_URL:-}
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_started}

services:
  server:
    <<: *refactorgpt
    ports: ["8000:8000"]
  worker:
    <<: *refactorgpt
    command: [worker]
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: refactorgpt
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password of letters and digits}
    volumes: ["runs:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, refactorgpt]
      interval: 3s
      retries: 20
  redis:
    image: redis:7
    restart: unless-stopped

volumes:
  runs:
