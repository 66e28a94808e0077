# From the root of the checkout: docker build --file docker/Dockerfile --tag lazaret .
FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /src
COPY . .
RUN mvn --batch-mode --quiet -Dquick -Dmaven.test.skip --projects standalone --also-make package \
 && mkdir /opt/lazaret \
 && tar -xf standalone/target/lazaret-*.tar --strip-components=1 -C /opt/lazaret

FROM eclipse-temurin:17-jre-jammy
RUN useradd --uid 10001 --user-group --no-create-home --home-dir /var/lib/lazaret lazaret \
 && install --directory --owner lazaret --group lazaret /var/lib/lazaret
COPY --from=build /opt/lazaret /opt/lazaret
ENV PATH=/opt/lazaret/bin:$PATH
USER 10001:10001
WORKDIR /var/lib/lazaret
EXPOSE 8080
ENTRYPOINT ["lazaret"]
CMD ["run", "/etc/lazaret/lazaret.yaml"]
