# After the gateway's: docker build -f deploy/docker/triton.Dockerfile -t gec-grpc-triton:0.6.0 .
# It builds on that image, so both have the same code and the same models.
ARG GATEWAY=gec-grpc:0.6.0
FROM $GATEWAY
# With cuda it holds cuBLAS 12. Triton brings the CUDA runtime, and the node its driver.
ARG DEVICE=cuda
USER root
RUN apt-get update \
    && apt-get install --yes --no-install-recommends python3.11-venv libpython3.11 \
    && rm -rf /var/lib/apt/lists/*
RUN PIP_NO_CACHE_DIR=1 gec-grpc triton --install-only --home /opt/triton --device $DEVICE
COPY model_repository /opt/model_repository
# GKE mounts the driver at this path, and others find it themselves.
ENV LD_LIBRARY_PATH=/usr/local/nvidia/lib64 \
    NVIDIA_DRIVER_CAPABILITIES=compute,utility
USER 10001:10001
EXPOSE 8001 8002
ENTRYPOINT ["gec-grpc", "triton", "--home", "/opt/triton", "--repository", "/opt/model_repository", "--host", "0.0.0.0"]
CMD []
