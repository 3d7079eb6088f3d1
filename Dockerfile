# One image for `fixbond serve` and `fixbond worker`. docs/workers.md says what each needs.
FROM node:20-bookworm-slim AS build
WORKDIR /source
COPY . .
# Packing builds, and picks the files that an installed package has.
RUN npm ci --ignore-scripts \
    && mkdir /package \
    && npm pack --pack-destination /tmp \
    && tar -xzf /tmp/fixbond-*.tgz -C /package --strip-components 1 \
    && npm prune --omit=dev --ignore-scripts \
    && mv node_modules /package/

FROM node:20-bookworm-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends bubblewrap ca-certificates git postgresql-client \
       python3 python3-pip tzdata \
    && rm -rf /var/lib/apt/lists/* \
    && install -d -o node -g node -m 700 /var/lib/fixbond \
    && ln -s /opt/fixbond/dist/cli.js /usr/local/bin/fixbond
COPY --from=build /package /opt/fixbond
ENV FIXBOND_HOME=/var/lib/fixbond
USER 1000:1000
EXPOSE 8420
ENTRYPOINT ["fixbond"]
CMD ["--help"]
