# Stride on one machine, behind HTTPS. docs/deploying.md says how to start it.
name: stride

x-confined: &confined
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-worker: &worker
  <<: *confined
  pull_policy: never
  tmpfs: [/tmp]
  volumes: ["worker-credential:/credential:ro"]
  networks: [jobs]
  stop_grace_period: 45s
  depends_on:
    credentials: {condition: service_completed_successfully}

services:
  proxy:
    <<: *confined
    image: caddy:2
    cap_add: [NET_BIND_SERVICE]
    environment:
      STRIDE_HOST: ${STRIDE_HOST:?set it in .env to the name that browsers will use}
    ports: ["80:80", "443:443"]
    tmpfs: [/config]
    volumes: ["./Caddyfile:/etc/caddy/Caddyfile:ro", "certificates:/data"]
    networks: [web]

  server:
    <<: *confined
    image: stride-server
    build: {context: ../.., target: server}
    pull_policy: never
    command: >-
      serve --addr 0.0.0.0:8080 --url https://${STRIDE_HOST} --log-format json
      --nats tls://nats:4222 --credential /credential/server.cred --no-worker ${STRIDE_SERVE_FLAGS:-}
    environment:
      STRIDE_DATABASE_URL: postgres://stride@database/stride
      PGPASSWORD: &password ${STRIDE_DATABASE_PASSWORD:?set it in .env, as to the output of openssl rand -hex 24}
      STRIDE_OIDC_SECRET: ${STRIDE_OIDC_SECRET:-}
    tmpfs: [/tmp]
    volumes: ["server-credential:/credential:ro"]
    networks: [web, database, jobs]
    stop_grace_period: 45s
    healthcheck:
      test: [CMD, bash, -c, "exec 3<>/dev/tcp/127.0.0.1/8080 && printf 'GET /readyz HTTP/1.0\\r\\nHost: server\\r\\n\\r\\n' >&3 && head -n 1 <&3 | grep -q ' 200 '"]
      interval: 5s
      start_period: 1m
    depends_on:
      credentials: {condition: service_completed_successfully}
      database: {condition: service_healthy}
      nats: {condition: service_started}

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: stride
      POSTGRES_PASSWORD: *password
    volumes: ["database:/var/lib/postgresql/data"]
    networks: [database]
    shm_size: 256m
    healthcheck:
      # While it sets itself up, it answers only on its Unix socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, stride]
      interval: 2s
      start_period: 1m

  nats:
    <<: *confined
    image: nats:2.15
    user: "10001:10001"
    working_dir: /broker
    entrypoint: [/nats-server, --config, nats.conf, --store_dir, /tmp]
    ports: ["${STRIDE_WORKERS_IP:-127.0.0.1}:4222:4222"]
    tmpfs: [/tmp]
    volumes: ["nats-config:/broker:ro"]
    networks: [jobs, remote-workers]
    depends_on:
      credentials: {condition: service_completed_successfully}

  # Makes this installation's own keys at the first start. Each service gets only the one that it needs.
  credentials:
    image: stride-server
    pull_policy: never
    user: root
    network_mode: none
    entrypoint:
      - sh
      - -ec
      - |
        test -e /server/server.cred || stride credential add server --server --out /server/server.cred
        test -e /worker/worker.cred || stride credential add workers --out /worker/worker.cred
        stride credential nats-config --out /nats
        chown -R 10001:10001 /data /server /worker /nats
    volumes: ["keys:/data", "server-credential:/server", "worker-credential:/worker", "nats-config:/nats"]

  cpu-worker:
    <<: *worker
    image: stride-cpu-worker
    build: {context: ../.., target: cpu-worker}
    command: worker --nats tls://nats:4222 --credential /credential/worker.cred --spaces threads,serial,sim

  cuda-worker:
    <<: *worker
    profiles: [cuda]
    image: stride-cuda-worker
    build: {context: ../.., target: cuda-worker}
    command: worker --nats tls://nats:4222 --credential /credential/worker.cred --spaces cuda
    deploy:
      resources:
        reservations:
          devices: [{driver: nvidia, count: all, capabilities: [gpu]}]

  hip-worker:
    <<: *worker
    profiles: [hip]
    image: stride-hip-worker
    build: {context: ../.., target: hip-worker}
    command: worker --nats tls://nats:4222 --credential /credential/worker.cred --spaces hip
    devices: [/dev/kfd, /dev/dri]
    group_add: ["${STRIDE_RENDER_GROUP:-video}"]

networks:
  web:
  remote-workers:
  # A worker, which runs learners' code, can reach neither the database nor the outside.
  database: {internal: true}
  jobs: {internal: true}

volumes:
  certificates:
  database:
  keys:
  nats-config:
  server-credential:
  worker-credential:
