"""The site for gunicorn: `gunicorn rex.site.wsgi`. It always asks for a login."""

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import connection

from rex.site.cli import configure

configure()
if not settings.URL:
    raise SystemExit("Set REX_URL to the address that people will use, which turns accounts on.")
application = get_wsgi_application()

# These need Django to be set up.
from rex.site.background.threads import preload_libraries  # noqa: E402
from rex.site.data.folder import open_data_folder  # noqa: E402

preload_libraries()
open_data_folder()
connection.close()
