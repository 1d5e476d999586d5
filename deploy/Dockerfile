# Backlot with Chromium, fonts, git and Node. From the top of Backlot's repository:
#   docker build -f deploy/Dockerfile -t backlot .
FROM rust:1-bookworm AS compile
WORKDIR /backlot
COPY . .
RUN rustup target add wasm32-unknown-unknown && cargo build --locked --release -p backlot

# Node is there for the client's build. Backlot does not need it.
FROM node:22-bookworm-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends \
        chromium-headless-shell fonts-liberation fonts-noto-cjk fonts-noto-color-emoji git tini \
    && rm -rf /var/lib/apt/lists/*
COPY --from=compile /backlot/target/release/backlot /usr/local/bin/backlot
WORKDIR /project
# tini passes signals on and reaps Chromium's helpers.
ENTRYPOINT ["tini", "--"]
CMD ["backlot", "run"]
