# The backend, for an existing Label Studio. compose.yaml runs both.
FROM python:3.12-slim

# OpenCV needs GLib. Add tesseract-ocr-* packages here for the languages that `tesseract:` should read.
RUN apt-get update \
    && apt-get install -y --no-install-recommends libglib2.0-0 tesseract-ocr-eng \
    && rm -rf /var/lib/apt/lists/*

COPY . /src
RUN pip install --no-cache-dir uv \
    && cd /src \
    && uv pip install --system --no-cache --compile-bytecode --constraints constraints.txt ".[tesseract]" \
    && useradd --create-home --uid 10001 headword \
    && install -d -o headword -g headword -m 700 /workspace

USER headword
WORKDIR /workspace
VOLUME /workspace
ENV HEADWORD_WORKSPACE=/workspace HEADWORD_HOST=0.0.0.0
EXPOSE 9090
HEALTHCHECK --interval=30s --timeout=5s --start-period=20s \
    CMD ["python", "-c", "import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:9090/health', timeout=4)"]
CMD ["headword", "serve"]
