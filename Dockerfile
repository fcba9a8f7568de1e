FROM python:3.13-slim AS build
COPY . /source
RUN pip wheel --no-deps --wheel-dir /wheel /source

FROM python:3.13-slim
# Docker's default profile forbids user namespaces, so the sandbox here is Landlock, which needs no privilege.
# Where the host's kernel lacks that too, the server and the workers refuse to start.
RUN apt-get update \
    && apt-get install -y --no-install-recommends bubblewrap default-jdk-headless tini \
    && rm -rf /var/lib/apt/lists/*
COPY requirements.txt /tmp/
COPY --from=build /wheel /tmp/wheel
RUN pip install --no-cache-dir --constraint /tmp/requirements.txt /tmp/wheel/*.whl \
    && useradd --create-home refactorgpt \
    && install -d -o refactorgpt /data
USER refactorgpt
ENV REFACTORGPT_DATA_DIR=/data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["tini", "--", "refactorgpt"]
CMD ["serve", "--host", "0.0.0.0", "--port", "8000"]
