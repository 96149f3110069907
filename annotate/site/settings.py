"""Settings. All that varies comes from INTERCODER_HOME and INTERCODER_PUBLIC_URL."""

import gc
import os
from pathlib import Path

from annotate.site.home import prepare_home, secret_key

# An import makes millions of small objects, and by default is interrupted to scan them every 700.
gc.set_threshold(50_000)

HOME = prepare_home()
PUBLIC_URL = os.environ.get("INTERCODER_PUBLIC_URL", "").strip().rstrip("/")

# A wheel has templates and static files inside the package; a checkout has them beside it.
_PACKAGE = Path(__file__).resolve().parent.parent
_ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

SECRET_KEY = secret_key(HOME)
DEBUG = False
# A lab reaches the server under names that it cannot know. No link is ever mailed, so a forged
# Host header can mislead only its sender.
ALLOWED_HOSTS = ["*"]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []
CSRF_FAILURE_VIEW = "annotate.site.views.expired_form"
SECURE_CROSS_ORIGIN_OPENER_POLICY = None  # browsers log it as an error on plain HTTP

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.forms",
    "django_htmx",
    "django_tasks",
    "django_tasks_db",
    "annotate.projects",
    "annotate.jobs",
    "annotate.codebook",
    "annotate.corpus",
    "annotate.coding",
    "annotate.crowd",
    "annotate.agreement",
    "annotate.gold",
    "annotate.methods",
    "annotate.validation",
    "annotate.publish",
    "annotate.workflow",
    "annotate.demo",
    "annotate.site",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "annotate.base.pages.RefusalMiddleware",
    "annotate.coding.coder_views.BlindnessMiddleware",
]

ROOT_URLCONF = "annotate.site.urls"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "annotate.base.templatetags.figures",
                "annotate.base.templatetags.prose",
                "annotate.files.table_filters",
                "django.templatetags.static",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "annotate.projects.guards.member_context",
            ],
        },
    }
]
FORM_RENDERER = "annotate.base.forms.Renderer"

DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": HOME / "intercoder.sqlite3",
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            # FULL: a label is on disk before the coder is told that it is saved.
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
        },
    }
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TASKS = {"default": {"BACKEND": "django_tasks_db.DatabaseBackend", "QUEUES": ["default", "slow"]}}

AUTH_USER_MODEL = "projects.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = "projects"
LOGOUT_REDIRECT_URL = "sign-in"
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "annotate.projects.authentication.HashedTokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "EXCEPTION_HANDLER": "annotate.base.api.handle_exception",
    "URL_FORMAT_OVERRIDE": None,
}

# Room for the form of a codebook of 2,000 categories, and for a long pasted word list.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000
DATA_UPLOAD_MAX_MEMORY_SIZE = 20 * 2**20

STATIC_URL = "/static/"
STATICFILES_DIRS = [_ASSETS / "static"]
WHITENOISE_USE_FINDERS = True  # so that there is no collectstatic step
WHITENOISE_MAX_AGE = 0  # so that an upgrade never meets an old script

USE_I18N = False
TIME_ZONE = "UTC"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"console": {"class": "logging.StreamHandler"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
    },
}
