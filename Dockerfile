# Stride's images. docs/deploying.md says how to run them.
#
#   docker build --target server      --tag stride-server .
#   docker build --target cpu-worker  --tag stride-cpu-worker .
#   docker build --target cuda-worker --tag stride-cuda-worker .
#   docker build --target hip-worker  --tag stride-hip-worker .

ARG NODE_IMAGE=node:22-bookworm-slim
ARG GO_IMAGE=golang:1.26-bookworm
# Stride needs glibc, so no base may be Alpine or scratch.
ARG DEBIAN_IMAGE=debian:bookworm-slim
ARG CUDA_IMAGE=nvidia/cuda:13.0.1-runtime-ubuntu24.04
ARG HIP_IMAGE=rocm/dev-ubuntu-24.04:6.3.3

FROM ${NODE_IMAGE} AS editor
WORKDIR /src
COPY .npmrc package.json package-lock.json ./
RUN npm ci
COPY web/editor web/editor
RUN npm run --silent bundle

FROM ${GO_IMAGE} AS build
WORKDIR /src
COPY . .
COPY --from=editor /src/web/static/bundle web/static/bundle
RUN CGO_ENABLED=0 go build -trimpath -o /stride .

# A worker's image runs `stride worker`, and is also what --sandbox container runs programs in, so it must hold nothing private.
FROM ${DEBIAN_IMAGE} AS cpu-worker
RUN apt-get update -qq \
	&& DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends gcc ca-certificates >/dev/null \
	&& rm -rf /var/lib/apt/lists/* \
	&& install -d -o 10001 -g 10001 -m 700 /data
COPY --from=build /stride /usr/local/bin/stride
USER 10001:10001
ENV XDG_CACHE_HOME=/tmp/cache
ENTRYPOINT ["/usr/local/bin/stride"]
CMD ["doctor"]

FROM ${CUDA_IMAGE} AS cuda-worker
RUN apt-get update -qq \
	&& DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends gcc >/dev/null \
	&& rm -rf /var/lib/apt/lists/*
COPY --from=build /stride /usr/local/bin/stride
USER 10001:10001
ENV XDG_CACHE_HOME=/tmp/cache
ENTRYPOINT ["/usr/local/bin/stride"]
CMD ["doctor"]

# This base has gcc already.
FROM ${HIP_IMAGE} AS hip-worker
COPY --from=build /stride /usr/local/bin/stride
USER 10001:10001
ENV XDG_CACHE_HOME=/tmp/cache
ENTRYPOINT ["/usr/local/bin/stride"]
CMD ["doctor"]

FROM cpu-worker AS server
# So that saved work is in the volume, whatever flags `serve` is given.
ENV XDG_DATA_HOME=/data
VOLUME /data
EXPOSE 8080
CMD ["serve", "--addr", "0.0.0.0:8080"]
