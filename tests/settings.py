"""The real settings, on a data folder that is thrown away."""

import atexit
import os
import shutil
import tempfile

os.environ["INTERCODER_HOME"] = tempfile.mkdtemp(prefix="intercoder-test-")
os.environ.pop("INTERCODER_PUBLIC_URL", None)
atexit.register(shutil.rmtree, os.environ["INTERCODER_HOME"], ignore_errors=True)

from annotate.site.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
TASKS = {"default": {"BACKEND": "django_tasks.backends.immediate.ImmediateBackend"}}
