# Foxing, with libvips, Tesseract and the fonts:  docker build --tag foxing:0.2.0 .
# To train on a GPU, add a PJRT plugin as docs/training.md says.
FROM golang:1.27-bookworm AS build
WORKDIR /src
COPY . .
RUN apt-get update && make dist PLATFORMS="linux/$(go env GOARCH)" && mkdir /foxing && tar -xzf dist/*.tar.gz -C /foxing --strip-components 1

FROM debian:bookworm-slim
RUN apt-get update && apt-get install --yes --no-install-recommends \
        ca-certificates jq libvips42 tesseract-ocr tesseract-ocr-deu tesseract-ocr-eng tesseract-ocr-frk \
        fonts-noto-cjk fonts-noto-core \
    && rm -rf /var/lib/apt/lists/* && useradd --create-home --uid 1000 foxing
COPY --from=build /foxing /opt/foxing
ENV PATH=/opt/foxing/bin:$PATH
# Under `docker run --user`, there may be no home for corpus indexes and downloaded models.
ENV XDG_CACHE_HOME=/tmp/cache
USER 1000
WORKDIR /home/foxing
CMD ["foxing", "--help"]
