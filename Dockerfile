# docker build --tag glmspec .
# docker run --rm --user "$(id -u):$(id -g)" --volume "$PWD:/analysis" glmspec run
FROM python:3.11-slim-bookworm

RUN apt-get update \
    && apt-get install --yes --no-install-recommends git libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0 \
    && rm -rf /var/lib/apt/lists/*

COPY . /opt/glmspec
RUN pip install --no-cache-dir --constraint /opt/glmspec/requirements/dev.txt "/opt/glmspec[spss,postgres,dask]"

# Any user may run it, and fontconfig wants a folder to write to.
ENV HOME=/tmp
USER 1000:1000
WORKDIR /analysis
ENTRYPOINT ["glmspec"]
CMD ["--help"]
