FROM python:3.14-slim
COPY . /source
RUN pip install --no-cache-dir --only-binary :all: '/source[shared]' && useradd --create-home rex
USER rex
EXPOSE 8000
CMD ["gunicorn", "rex.site.wsgi", "--bind", "0.0.0.0:8000", "--workers", "2", "--threads", "8"]
