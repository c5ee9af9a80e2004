# Airflow on Celery with PostgreSQL and Redis, and a lake on S3. No secret has a default: run make-env.sh first.
name: winohunt

x-winohunt: &winohunt
  image: winohunt
  pull_policy: never
  init: true
  restart: unless-stopped
  environment: &environment
    WINOHUNT_LAKE: s3://winohunt/lake
    AWS_ENDPOINT_URL: http://s3:8333
    AWS_REGION: us-east-1
    AWS_ACCESS_KEY_ID: winohunt
    AWS_SECRET_ACCESS_KEY: ${S3_SECRET_KEY:?run make-env.sh}
    AWS_EC2_METADATA_DISABLED: "true"
    AIRFLOW__CORE__EXECUTOR: CeleryExecutor
    AIRFLOW__CORE__LOAD_EXAMPLES: "false"
    AIRFLOW__CORE__EXECUTION_API_SERVER_URL: http://api-server:8080/execution/
    AIRFLOW__CORE__FERNET_KEY: ${FERNET_KEY:?run make-env.sh}
    AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_USERS: admin:admin
    # The workers' slots in all. A task that waited long in Redis for a slot would count as lost.
    AIRFLOW__CORE__PARALLELISM: "6"
    AIRFLOW__CELERY__WORKER_CONCURRENCY: "3"
    AIRFLOW__CELERY__BROKER_URL: redis://:${REDIS_PASSWORD:?run make-env.sh}@redis:6379/0
    AIRFLOW__DATABASE__SQL_ALCHEMY_CONN: postgresql+psycopg://airflow:${POSTGRES_PASSWORD:?run make-env.sh}@postgres:5432/airflow
    AIRFLOW__API__SECRET_KEY: ${API_SECRET_KEY:?run make-env.sh}
    AIRFLOW__API_AUTH__JWT_SECRET: ${JWT_SECRET:?run make-env.sh}
    # How soon a dead worker's task is given to another.
    AIRFLOW__SCHEDULER__TASK_INSTANCE_HEARTBEAT_TIMEOUT: "60"
    # Airflow's own limits are too short for a machine whose every core runs a model.
    AIRFLOW__WORKERS__EXECUTION_API_TIMEOUT: "60"
    AIRFLOW__CORE__DAGBAG_IMPORT_TIMEOUT: "120"
    AIRFLOW__DAG_PROCESSOR__DAG_FILE_PROCESSOR_TIMEOUT: "180"
    AIRFLOW__DAG_PROCESSOR__MIN_FILE_PROCESS_INTERVAL: "120"
    AIRFLOW__DAG_PROCESSOR__DAG_BUNDLE_CONFIG_LIST: >-
      [{"name": "winohunt", "classpath": "winohunt.operators.bundle.WinohuntBundle", "kwargs": {"model_slots": 2}}]
  volumes:
    - ./project:/project:ro
    - logs:/home/winohunt/airflow/logs
    # Each container has a cache of its own, as it would on a machine of its own.
    - /home/winohunt/.cache
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_healthy}
    s3: {condition: service_healthy}

x-patience: &patience
  interval: 30s
  timeout: 30s
  retries: 5
  start_period: 120s

services:
  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: airflow
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run make-env.sh}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      <<: *patience
      test: [CMD, pg_isready, --host=127.0.0.1, --port=5432, --username=airflow]

  redis:
    image: redis:7.2
    restart: unless-stopped
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?run make-env.sh}
    command: [redis-server, --bind, 0.0.0.0, --port, "6379", --requirepass, "${REDIS_PASSWORD:?run make-env.sh}"]
    healthcheck:
      <<: *patience
      test: [CMD-SHELL, redis-cli -p 6379 ping | grep -q PONG]

  s3:
    image: chrislusf/seaweedfs:4.18
    restart: unless-stopped
    environment:
      AWS_ACCESS_KEY_ID: winohunt
      AWS_SECRET_ACCESS_KEY: ${S3_SECRET_KEY:?run make-env.sh}
    # Only the S3 gateway asks for a key, so the other parts listen inside the container alone.
    command:
      - server
      - -dir=/data
      - -ip=127.0.0.1
      - -master.telemetry=false
      - -master.volumePreallocate=false
      - -master.volumeSizeLimitMB=1024
      - -volume.max=0
      - -s3
      - -s3.ip.bind=0.0.0.0
      - -s3.port=8333
      - -s3.port.iceberg=0
    volumes: [s3:/data]
    healthcheck:
      <<: *patience
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8333/healthz"]

  migrate:
    <<: *winohunt
    build: {context: .., dockerfile: docker/Dockerfile}
    restart: "no"
    command: [airflow, db, migrate]
    depends_on:
      postgres: {condition: service_healthy}

  api-server:
    <<: *winohunt
    environment:
      <<: *environment
      ADMIN_PASSWORD: ${ADMIN_PASSWORD:?run make-env.sh}
    command:
      - sh
      - -ec
      - |
        passwords="$$AIRFLOW_HOME/simple_auth_manager_passwords.json.generated"
        (umask 077 && printf '{"admin": "%s"}' "$$ADMIN_PASSWORD" > "$$passwords")
        exec airflow api-server --host 0.0.0.0 --port 8080
    ports: ["127.0.0.1:8080:8080"]
    healthcheck:
      <<: *patience
      test: [CMD, python, -c, "import httpx; httpx.get('http://127.0.0.1:8080/api/v2/version').raise_for_status()"]

  scheduler:
    <<: *winohunt
    command: [airflow, scheduler, --skip-serve-logs]
    healthcheck:
      <<: *patience
      test: [CMD, airflow, jobs, check, --job-type, SchedulerJob, --local]

  dag-processor:
    <<: *winohunt
    command: [airflow, dag-processor]
    healthcheck:
      <<: *patience
      test: [CMD, airflow, jobs, check, --job-type, DagProcessorJob, --local]

  worker:
    <<: *winohunt
    command: [sh, -c, exec airflow celery worker --skip-serve-logs --celery-hostname "celery@$$HOSTNAME"]
    deploy: {replicas: 2}
    healthcheck:
      <<: *patience
      test:
        - CMD-SHELL
        - celery --app airflow.providers.celery.executors.celery_executor.app inspect ping -t 10 -d "celery@$$HOSTNAME"

volumes:
  logs:
  postgres:
  s3:
