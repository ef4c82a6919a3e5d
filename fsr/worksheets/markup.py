"""Fill HTML templates. Autoescape is on, so a user's text stays text."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined


class Templates:
    """The report's templates, and those in `folders`."""

    def __init__(self, *folders: Path) -> None:
        self._environment = Environment(
            loader=FileSystemLoader([*folders, Path(__file__).parent / "templates"]),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )
        self._environment.filters["percent"] = "{:.0%}".format

    def render(self, template: str, **values: object) -> str:
        return self._environment.get_template(f"{template}.html.jinja").render(values)


render = Templates().render
