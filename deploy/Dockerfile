# One image for all seven services. Build it from the repository's root:
#   docker build -f deploy/Dockerfile -t taletorium .
FROM python:3.11-slim

COPY constraints.txt pyproject.toml README.md LICENSE /source/
COPY services /source/services
COPY shared /source/shared
RUN pip install --no-cache-dir --constraint /source/constraints.txt /source \
    && useradd --uid 10001 --create-home teller \
    && install -d -o teller /data

USER 10001
# Telling one page fetches every pretrained model into the image, so that a container needs no network.
RUN taletorium tell --title "Good Morning" --cast hare --pages 1 --out /tmp/tale && rm -r /tmp/tale

ENV TALETORIUM_HOST=0.0.0.0 \
    TALETORIUM_GRPC_PORT=50051 \
    TALETORIUM_HTTP_PORT=8080 \
    TALETORIUM_DATABASE=sqlite:////data/tales.db
EXPOSE 50051 8080
ENTRYPOINT ["taletorium"]
CMD ["serve"]
