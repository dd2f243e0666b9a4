# In the project's folder: docker build -f deploy/docker/gateway.Dockerfile -t gec-grpc:0.6.0 .
# Bookworm has the Python 3.11 that triton.Dockerfile needs.
FROM python:3.15-bookworm AS build
COPY pyproject.toml hatch_build.py README.md LICENSE /opt/source/
COPY lexicon_build /opt/source/lexicon_build
COPY docs/licences.md /opt/source/docs/
COPY gec_grpc /opt/source/gec_grpc
RUN python3 -m venv /opt/gec && /opt/gec/bin/pip install --no-cache-dir '/opt/source[postgres,traces]'

FROM python:3.15-slim-bookworm
COPY --from=build /opt/gec /opt/gec
# OpenBLAS would start a thread for each of the node's cores.
ENV PATH=/opt/gec/bin:$PATH \
    OPENBLAS_NUM_THREADS=1 \
    GEC_HOST=0.0.0.0 \
    GEC_LOG_FORMAT=json
USER 10001:10001
EXPOSE 50051 9464
ENTRYPOINT ["gec-grpc"]
CMD ["serve"]
