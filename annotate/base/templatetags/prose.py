"""Users' Markdown in templates. Built in, so no template has to load it."""

from django import template
from django.utils.safestring import SafeString

register = template.Library()


@register.filter
def markdown(text: str) -> SafeString:
    """HTML in it stays text, and it loads no images. Its headings rank below the page's own."""
    from markdown_it import MarkdownIt

    parser = (
        MarkdownIt("commonmark", {"html": False, "breaks": True}).enable("table").disable("image")
    )
    tokens = parser.parse(text)
    top = min((int(t.tag[1]) for t in tokens if t.type == "heading_open"), default=1)
    for token in tokens:
        if token.type.startswith("heading_"):
            token.tag = f"h{min(int(token.tag[1]) - top + 3, 6)}"
    return SafeString(parser.renderer.render(tokens, parser.options, {}))


@register.filter
def lines(texts: list[str]) -> str:
    return "\n".join(" ".join(text.split()) for text in texts)
