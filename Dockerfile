FROM python:3.11-slim-bookworm

# BROWSER=1 adds Chromium, which watches with `render = true` need.
ARG BROWSER=""
RUN if [ -n "$BROWSER" ]; then \
        apt-get update && apt-get install --yes --no-install-recommends chromium && rm -r /var/lib/apt/lists; \
    fi

COPY pyproject.toml README.md LICENSE /src/
COPY watcher /src/watcher
RUN pip install --no-cache-dir "/src[postgres,scrapyd${BROWSER:+,browser}]" && rm -r /src

RUN useradd --uid 10001 --create-home watcher && install --directory --owner watcher /data /config
USER 10001
ENV WATCHER_DATA=/data
VOLUME /data
# A watcher.toml in this folder is found without being named.
WORKDIR /config
CMD ["watcher", "run"]
