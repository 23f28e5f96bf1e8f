# The test engine has no bridge, so the services share one container's loopback, where each name means 127.0.0.1.
x-joined: &joined
  network_mode: service:loopback
  networks: !reset []
  ports: !reset []

services:
  loopback:
    image: stand-in-debian
    command: sleep infinity
    stop_signal: SIGKILL
    network_mode: none
    extra_hosts: ["server:127.0.0.1", "database:127.0.0.1", "nats:127.0.0.1"]
  proxy:
    <<: *joined
    image: stand-in-caddy
  database:
    <<: *joined
    image: stand-in-postgres
  nats:
    <<: *joined
    image: stand-in-nats
  server: *joined
  cpu-worker: *joined
