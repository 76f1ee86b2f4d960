# From the project's root: docker build -f docker/Dockerfile -t wadi .
FROM maven:3.10-eclipse-temurin-25 AS build
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/root/.m2 \
    bin/package && mkdir /opt/wadi && tar -xzf target/wadi-*.tar.gz --strip-components=1 -C /opt/wadi

FROM eclipse-temurin:25-jre
# Root owns these files, so the gateway cannot change its own code or routes.
COPY --from=build /opt/wadi /opt/wadi
WORKDIR /opt/wadi
USER 10001:10001
# Probes and Prometheus come from outside the container. Do not publish port 8081.
ENV WADI_INTERNAL_HOST=0.0.0.0 WADI_LOGGING_FORMAT=json
EXPOSE 8080
HEALTHCHECK --interval=15s --timeout=10s --start-period=60s CMD ["/opt/wadi/bin/wadi", "status"]
ENTRYPOINT ["/opt/wadi/bin/wadi"]
CMD ["serve"]
