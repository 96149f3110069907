"""Makes the README's picture from the example project: `make screenshot`."""

import base64
import tempfile

from playwright.sync_api import sync_playwright

from tests.browser.people import launch, unit_text
from tests.installation import ROOT, Installation


def main():
    with (
        tempfile.TemporaryDirectory() as folder,
        Installation(folder) as installation,
        sync_playwright() as playwright,
    ):
        page = launch(playwright).new_page(viewport={"width": 1180, "height": 540})
        page.goto(installation.start("demo"))
        page.goto(f"{installation.url}/projects/demo/rounds/Your turn/code/")
        for key in "312":
            unit_text(page)
            page.keyboard.press(key)
        page.wait_for_selector("text=All saved")
        shots = [page.screenshot()]
        page.set_viewport_size({"width": 1180, "height": 800})
        page.goto(f"{installation.url}/projects/demo/agreement/")
        shots.append(page.screenshot())

        images = (
            f'<img src="data:image/png;base64,{base64.b64encode(s).decode()}">' for s in shots
        )
        style = "img { display: block; width: 100%; margin: 0 0 16px; outline: 1px solid #bbb }"
        page.set_content(f"<style>{style}</style>{''.join(images)}")
        page.screenshot(path=ROOT / "docs" / "screenshot.png", full_page=True)


if __name__ == "__main__":
    main()
