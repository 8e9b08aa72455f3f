ARG BASE_IMAGE=python:3.13-slim
FROM ${BASE_IMAGE}

ENV PATH=/opt/venv/bin:$PATH \
    PIP_NO_CACHE_DIR=1 \
    PIP_DISABLE_PIP_VERSION_CHECK=1 \
    PYTHONUNBUFFERED=1 \
    PCA_WORKBENCH_DATA_DIR=/data \
    STREAMLIT_SERVER_HEADLESS=true

# Dependencies come first, so that a change to the code reuses this layer.
COPY requirements.txt /tmp/
RUN python3 -m venv /opt/venv && pip install --requirement /tmp/requirements.txt

COPY . /tmp/source
RUN pip install --no-deps /tmp/source && rm -r /tmp/source \
    && useradd --create-home --uid 10001 analyst \
    && install --directory --owner 10001 --mode 700 /data

USER 10001
WORKDIR /home/analyst
VOLUME /data
EXPOSE 8501
HEALTHCHECK --interval=30s --timeout=10s --start-period=20s CMD ["python3", "-c", "import http.client, os; \
base = os.environ.get('STREAMLIT_SERVER_BASE_URL_PATH', '').strip('/'); \
server = http.client.HTTPConnection('127.0.0.1', 8501); \
server.request('GET', ('/' + base).rstrip('/') + '/_stcore/health'); \
raise SystemExit(server.getresponse().status != 200)"]
CMD ["pca-workbench", "--host", "0.0.0.0", "--port", "8501"]
