FROM python:3.11-slim-trixie

# For `nlpgen backup`. It must be no older than the server in docker-compose.yml.
RUN apt-get update \
    && apt-get install -y --no-install-recommends postgresql-client-17 \
    && rm -rf /var/lib/apt/lists/*

COPY . /source
RUN pip install --no-cache-dir -c /source/constraints.txt /source \
    && python -m spacy download en_core_web_sm

RUN useradd --create-home nlpgen && install -d -o nlpgen -m 700 /data
USER nlpgen
WORKDIR /data
ENV NLPGEN_HOME=/data
VOLUME /data
EXPOSE 8000
CMD ["nlpgen", "up", "--host", "0.0.0.0"]
