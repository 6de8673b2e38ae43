# docker compose up                  NLPGen on http://127.0.0.1:8000; the log has the first PI's link
# docker compose --profile gpu up    the same, with vLLM
# docs/deployment.md lists the variables, which can go in a file named .env.
name: nlpgen

x-nlpgen: &nlpgen
  build: .
  init: true
  restart: unless-stopped
  environment:
    DATABASE_URL: postgres://nlpgen@postgres/nlpgen
    PGPASSWORD: &password ${POSTGRES_PASSWORD:-nlpgen}
    REDIS_URL: redis://redis
    NLPGEN_PUBLIC_URL: ${NLPGEN_PUBLIC_URL:-http://127.0.0.1:${PORT:-8000}}
    NLPGEN_MODEL_URL: ${NLPGEN_MODEL_URL:-http://vllm:8000/v1}
    NLPGEN_MODEL: ${NLPGEN_MODEL:-openai/gpt-oss-120b}
    NLPGEN_API_KEY: ${NLPGEN_API_KEY:-}
    NLPGEN_SEMANTIC_SCHOLAR_KEY: ${NLPGEN_SEMANTIC_SCHOLAR_KEY:-}
    HTTPS_PROXY: ${HTTPS_PROXY:-}
    NO_PROXY: ${NO_PROXY:-}
  volumes:
    - home:/data
    - ${IMPORTS_FOLDER:-./imports}:/imports:ro
    - ${BACKUPS_FOLDER:-./backups}:/backups

x-worker: &worker
  <<: *nlpgen
  depends_on:
    web: {condition: service_healthy}
  healthcheck:
    test: [CMD, nlpgen, doctor, database, redis]
    interval: 60s
    timeout: 30s

services:
  web:
    <<: *nlpgen
    command: [nlpgen, up, --host, 0.0.0.0, --no-workers]
    ports:
      - 127.0.0.1:${PORT:-8000}:8000
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_healthy}
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health/')"]
      interval: 10s
      start_period: 10m

  worker:
    <<: *worker
    command: [nlpgen, worker, --queue, jobs]

  run-worker:
    <<: *worker
    command: [nlpgen, worker, --queue, runs]

  # Neither PostgreSQL nor Redis publishes a port.
  postgres:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: nlpgen
      POSTGRES_PASSWORD: *password
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, nlpgen]
      interval: 5s
      start_period: 1m

  # It holds only ids, which the sweep puts back, so it saves nothing.
  redis:
    image: redis:8
    restart: unless-stopped
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

  vllm:
    profiles: [gpu]
    image: vllm/vllm-openai:${VLLM_VERSION:-v0.35.0}
    restart: unless-stopped
    command: >-
      ${NLPGEN_MODEL:-openai/gpt-oss-120b} --tensor-parallel-size ${GPUS:-1} ${VLLM_ARGS:-}
    ipc: host
    environment:
      HF_TOKEN: ${HF_TOKEN:-}
      VLLM_API_KEY: ${NLPGEN_API_KEY:-}
      # vLLM would put each day's date into gpt-oss prompts.
      VLLM_SYSTEM_START_DATE: ${VLLM_SYSTEM_START_DATE:-2026-01-01}
      HTTPS_PROXY: ${HTTPS_PROXY:-}
      NO_PROXY: ${NO_PROXY:-}
    volumes:
      - models:/root/.cache/huggingface
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: ${GPUS:-1}
              capabilities: [gpu]
    healthcheck:
      test: [CMD, python3, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health')"]
      interval: 30s
      start_period: 60m

volumes:
  home:
  postgres:
  models:
