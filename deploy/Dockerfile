# Built from the project's root: docker build -f deploy/Dockerfile .
FROM python:3.11-slim AS build
COPY . /source
RUN python -m venv /opt/parlour \
    && /opt/parlour/bin/pip install --no-cache-dir -c /source/constraints.txt '/source[corpora]'

FROM python:3.11-slim
RUN useradd --create-home --uid 1000 parlour && install -d -o parlour -m 700 /data
COPY --from=build /opt/parlour /opt/parlour
ENV PATH=/opt/parlour/bin:$PATH PARLOUR_HOME=/data HF_HOME=/data/pmi/hub
USER parlour
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["parlour"]
CMD ["serve", "--host", "0.0.0.0"]
