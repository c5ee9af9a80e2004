# One image for every Airflow component and for the `winohunt` command. Build it from the repository's root.
FROM python:3.11-slim AS build
RUN python -m venv /opt/winohunt
# Build with `--build-arg TORCH=cuda` for workers that have a GPU.
ARG TORCH=cpu
COPY . /source
RUN if [ "$TORCH" = cpu ]; then \
        sh /source/docker/install-cpu-torch.sh /opt/winohunt/bin/python /source/constraints.txt --no-cache-dir; \
    fi
RUN /opt/winohunt/bin/pip install --no-cache-dir --constraint /source/constraints.txt "/source[cluster]"

FROM python:3.11-slim
COPY --from=build /opt/winohunt /opt/winohunt
# A new volume takes the owner of the folder that it is mounted on.
RUN useradd --create-home --uid 50000 winohunt \
    && install --directory --owner winohunt /home/winohunt/.cache /home/winohunt/airflow /home/winohunt/airflow/logs
ENV PATH=/opt/winohunt/bin:$PATH AIRFLOW_HOME=/home/winohunt/airflow
USER 50000
WORKDIR /project
CMD ["winohunt", "--help"]
