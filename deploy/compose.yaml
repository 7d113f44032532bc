# Parlour at scale, behind TLS. docs/deployment.md gives the steps, and says what has been tested.
name: parlour

x-parlour: &parlour
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  init: true
  restart: unless-stopped
  environment:
    PARLOUR_URL: ${PARLOUR_URL:?copy example.env to .env and fill it in}
    DATABASE_URL: postgres://parlour:${POSTGRES_PASSWORD:?set it in .env}@postgres/parlour
    REDIS_URL: redis://redis
  volumes:
    - data:/data
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}

services:
  server:
    <<: *parlour
    command: [serve, --host, 0.0.0.0, --no-worker, --no-bots]
    deploy:
      replicas: ${SERVERS:-2}
    ulimits:
      nofile: 65536
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 10s
      start_period: 60s

  # These two wait for a server, which is what creates and upgrades the tables.
  worker:
    <<: *parlour
    command: [worker]
    depends_on:
      server: {condition: service_healthy}

  bots:
    <<: *parlour
    command: [bots, --server, "http://server:8000"]
    depends_on:
      server: {condition: service_healthy}

  proxy:
    image: nginx:stable
    restart: unless-stopped
    ports: ["80:80", "443:443"]
    volumes:
      - ./nginx.conf:/etc/nginx/nginx.conf:ro
      - ./certificates:/etc/parlour/certificates:ro
    depends_on:
      # nginx looks up the servers' addresses only when it starts.
      server: {condition: service_healthy, restart: true}

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: parlour
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, parlour]
      interval: 5s

  # It holds nothing that the database does not, so it keeps nothing on disk.
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  data:
  postgres:
