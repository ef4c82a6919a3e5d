from fsr.cli.terminal import show_progress_messages
from fsr.ui.page import build_page
from fsr.ui.server import serve
from fsr.ui.service import Service

show_progress_messages()
service = Service.offering()
demo = build_page(service)

if __name__ == "__main__":
    serve(demo, service)
