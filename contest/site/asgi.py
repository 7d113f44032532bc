import os

from channels.routing import ProtocolTypeRouter, URLRouter
from django.core.asgi import get_asgi_application
from django.utils.module_loading import import_string

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "contest.site.settings")

pages = get_asgi_application()
sockets = URLRouter(import_string("judging.live.routing.routes"))
with_hub = import_string("judging.live.routing.with_hub")

application = with_hub(ProtocolTypeRouter({"http": pages, "websocket": sockets}))
