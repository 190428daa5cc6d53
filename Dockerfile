FROM python:3.14-slim
COPY . /src
RUN pip install --no-cache-dir /src && rm -r /src \
 && useradd --system --create-home --home-dir /data smarg
USER smarg
# .env, the database and the compiled engine all live here.
WORKDIR /data
VOLUME /data
ENTRYPOINT ["smarg"]
CMD ["run"]
