import gc
import os
import sys

import django
from channels.routing import ProtocolTypeRouter, URLRouter
from django.urls import reverse
from django.utils.module_loading import import_string

from contest.site.assets import with_assets
from contest.site.pages import PageHandler
from contest.site.sizes import within_limits

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "contest.site.settings")
django.setup(set_prefix=False)

pages = with_assets(within_limits(PageHandler()))
sockets = URLRouter(import_string("judging.server.routing.routes"))
with_hub = import_string("judging.server.routing.WithHub")

application = with_hub(ProtocolTypeRouter({"http": pages, "websocket": sockets}))

# Loads every view now, not in the middle of a round. All that is loaded then stays, so garbage
# collection is told to skip it: walking it would stall everyone's typing.
reverse("home")
gc.freeze()
# The default has a busy server walk all its sockets every few seconds, for 50 ms each time.
gc.set_threshold(20_000)
# After each socket call, the relay waits this long for a thread that is making a page or an export.
sys.setswitchinterval(0.0005)
