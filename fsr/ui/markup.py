"""Fill the page's templates."""

from pathlib import Path

from fsr.worksheets.markup import Templates

render = Templates(Path(__file__).parent / "templates").render
