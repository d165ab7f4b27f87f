# Build from the repository's root. docs/deployment.md says which image suits what.
#   docker build -f deploy/Dockerfile -t taletorium .
#   docker build -f deploy/Dockerfile -t taletorium-cpu --build-arg TORCH=cpu .
#   docker build -f deploy/Dockerfile -t taletorium-gateway --target gateway .

FROM python:3.11-slim-trixie AS build
RUN pip install --no-cache-dir uv==0.14.0 && uv venv /opt/taletorium
ENV VIRTUAL_ENV=/opt/taletorium UV_COMPILE_BYTECODE=1 UV_NO_CACHE=1
WORKDIR /source
COPY constraints.txt pyproject.toml README.md LICENSE deploy/model-libraries.txt ./

FROM build AS build-gateway
COPY services services
COPY shared shared
RUN find services -name "*.safetensors" -delete \
    && uv pip install --constraints constraints.txt --excludes model-libraries.txt ".[traces]"

FROM build AS build-suite
# PyTorch's build: cpu, or a CUDA version, whose libraries come with it.
ARG TORCH=cu130
RUN uv pip install --constraints constraints.txt --torch-backend "$TORCH" --requirements pyproject.toml --extra traces
COPY services services
COPY shared shared
RUN uv pip install --no-deps .

FROM python:3.11-slim-trixie AS runtime
RUN useradd --uid 10001 --create-home --no-log-init teller && install -d -o teller /data
ENV PATH=/opt/taletorium/bin:$PATH \
    TALETORIUM_HOST=0.0.0.0 \
    TALETORIUM_GRPC_PORT=50051 \
    TALETORIUM_HTTP_PORT=8080 \
    TALETORIUM_DATABASE=sqlite:////data/tales.db \
    TALETORIUM_LOG_FORMAT=json
EXPOSE 50051 8080
ENTRYPOINT ["taletorium"]

FROM runtime AS gateway
COPY --from=build-gateway /opt/taletorium /opt/taletorium
USER 10001
CMD ["serve", "gateway"]

FROM runtime AS suite
# For books in Chinese, Japanese and Korean, and with emoji. Debian keeps one version of each, so none is pinned.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends fonts-noto-cjk fonts-noto-color-emoji \
    && rm -r /var/lib/apt/lists/*
COPY --from=build-suite /opt/taletorium /opt/taletorium
USER 10001
# Telling one page fetches every pretrained model into the image, so that a container needs no network.
RUN taletorium tell --title "Good Morning" --cast hare --pages 1 --out /tmp/tale && rm -r /tmp/tale
CMD ["serve"]
