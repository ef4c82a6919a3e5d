from fsr import Reader
from fsr.terminal import show_progress_messages
from fsr.ui.page import build_page, launch

show_progress_messages()
demo = build_page(Reader.from_pretrained())

if __name__ == "__main__":
    launch(demo)
