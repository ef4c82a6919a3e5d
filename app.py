from fsr.cli.terminal import show_progress_messages
from fsr.ui.page import build_page, launch
from fsr.ui.service import Service

show_progress_messages()
demo = build_page(Service.offering())

if __name__ == "__main__":
    launch(demo)
