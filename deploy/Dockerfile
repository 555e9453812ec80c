# From the repository's root: docker build --file deploy/Dockerfile --tag redraft .
FROM python:3.11-slim

# The embedded model's runtime needs OpenMP, which slim images lack.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends libgomp1 \
    && rm -rf /var/lib/apt/lists/*

COPY requirements.txt /source/
RUN pip install --no-cache-dir --requirement /source/requirements.txt
COPY pyproject.toml README.md LICENSE /source/
COPY core /source/core
COPY adapters /source/adapters
COPY bot /source/bot
RUN pip install --no-cache-dir --no-deps /source \
    && useradd --create-home redraft \
    && install --directory --owner redraft /data

USER redraft
# Mount redraft.toml here.
WORKDIR /home/redraft
ENV DATA_DIR=/data HF_HOME=/data/hub PORT=8080
VOLUME /data
EXPOSE 8080
HEALTHCHECK CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8080/healthz')"]
CMD ["redraft", "serve", "--host", "0.0.0.0"]
