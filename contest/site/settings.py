"""Every setting has a default that is right for one computer. See docs/settings.md."""

import os
import re
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit

from contest.site import environment
from contest.site.environment import variable

DATA_HOME = environment.data_home()
BOT_HOME = environment.folder("PARLOUR_BOT_HOME", DATA_HOME)
if not os.access(Path(__file__).parent, os.W_OK):
    # Numba would cache compiled code beside the source.
    os.environ.setdefault("NUMBA_CACHE_DIR", str(BOT_HOME / "compiled"))
GUEST_TOKENS = int(variable("PARLOUR_GUEST_TOKENS", "[0-9]+", "100000") or 100_000)
SECRET_KEY = variable("PARLOUR_SECRET") or environment.stored_secret(DATA_HOME / "secret")
DEBUG = False
DEMO = False

LOOPBACK_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
ALLOWED_HOSTS = LOOPBACK_HOSTS + variable("PARLOUR_HOSTS").replace(",", " ").split()
PUBLIC_URL = environment.public_url()
if PUBLIC_URL:
    ALLOWED_HOSTS.append(re.sub(r":\d+$", "", urlsplit(PUBLIC_URL).netloc))
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]

# Parlour speaks no TLS itself, so an https address means that a proxy stands in front.
BEHIND_TLS = PUBLIC_URL.startswith("https://")
PROXIES = int(variable("PARLOUR_PROXIES", "[0-9]+", "1") or BEHIND_TLS)
if BEHIND_TLS:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_SSL_HOST = PUBLIC_URL.removeprefix("https://")
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    # These two ask for HSTS on subdomains and in browsers' built-in lists. That would bind other
    # sites of the same domain, so it is for the domain's owner to choose, in the proxy.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

DATABASES = {"default": environment.database(DATA_HOME)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
REDIS_URL = variable("REDIS_URL", "rediss?://.+", "redis://host")

INSTALLED_APPS = [
    # Highest first, so that an app can extend a command of the one beneath it.
    "analysis",
    "judging",
    "contest",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "axes",
    "django_htmx",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    # Before sessions and messages, so that the answer which it repeats has their cookies.
    "contest.double_clicks.act_once",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    # A page is for organisers unless its view says otherwise.
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "axes.middleware.AxesMiddleware",
    "judging.demo.guests.GuestLimitMiddleware",
    "contest.backup.middleware.NoteWorkMiddleware",
]
ROOT_URLCONF = "contest.site.urls"
FIRST_PLACE = "analysis.rankings.outcome.first_place"
ERASE_AGAIN = [
    "judging.server.restores.erase_again",
    "analysis.annotation.reading.readers.erase_again",
]

# A wheel carries these two folders beside this file; a checkout has them at its top.
SITE = Path(__file__).parent
ASSETS = SITE if (SITE / "templates").is_dir() else SITE.parents[1]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
FORM_RENDERER = "contest.site.rendering.FormRenderer"
STATIC_URL = "/static/"
# For Swagger UI. As an installed app, django-ninja would be imported by every command.
NINJA = Path(str(getattr(find_spec("ninja"), "origin", ""))).parent
STATICFILES_DIRS = [ASSETS / "static", NINJA / "static"]
STORAGES = {"staticfiles": {"BACKEND": "contest.site.assets.VersionedStorage"}}

AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
    "judging.demo.guests.GuestBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "login"
LOGIN_REDIRECT_URL = "contests"
# By name and address together: a venue shares one address, and typos must not lock it out.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 8
AXES_COOLOFF_TIME = 0.25
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_CLIENT_IP_CALLABLE = "contest.access.client_address"
AXES_DISABLE_ACCESS_LOG = True
AXES_LOCKOUT_TEMPLATE = "contest/locked_out.html"

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "img-src": ["'self'", "data:"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
    }
}
# Browsers ignore this header, noisily, on the plain HTTP of a venue's network.
SECURE_CROSS_ORIGIN_OPENER_POLICY = "same-origin" if BEHIND_TLS else None
# A page's path may be a private link. "no-referrer" would also blank the origin that CSRF checks.
SECURE_REFERRER_POLICY = "strict-origin"

MAX_UPLOAD_BYTES = 128 * 2**20
# A corpus of dialogues comes as hundreds of files, and its preview has a field for each speaker.
DATA_UPLOAD_MAX_NUMBER_FILES = 1000
DATA_UPLOAD_MAX_NUMBER_FIELDS = 15_000

LANGUAGE_CODE = "en-gb"
USE_I18N = False
TIME_ZONE = "UTC"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "class": "contest.site.logs.WithoutLinks",
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"level": "ERROR"},
        # uvicorn's own handlers would print links: those of sockets even with its access log off.
        "uvicorn.error": {"handlers": ["console"], "propagate": False},
        "uvicorn.access": {"handlers": [], "propagate": False},
    },
}
