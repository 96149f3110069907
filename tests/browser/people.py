"""What people do in the browser."""

from playwright.sync_api import expect

from tests.installation import PASSWORD, chromium_path

LAB_HOST = "lab-pc.test"  # plain HTTP under a name, so not a secure context


def launch(playwright):
    rules = f"MAP {LAB_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    return playwright.chromium.launch(
        executable_path=chromium_path(),
        args=[f"--host-resolver-rules={rules}", "--no-proxy-server", "--disable-gpu"],
    )


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("main").get_by_role("link", name=name, exact=True).first.click()


def go(page, step):
    page.get_by_role("navigation", name="Project").get_by_role("link", name=step).click()


def start_project(page, link, title, codebook=None):
    page.goto(link)
    page.get_by_label("Choose a username").fill("lena")
    page.get_by_label("Choose a password").fill(PASSWORD)
    press(page, "Continue")
    follow(page, "New project")
    page.get_by_label("Title").fill(title)
    if codebook:
        page.get_by_label("Codebook as YAML").set_input_files(codebook)
    press(page, "Create project")


def upload(page, step, link, file):
    go(page, step)
    follow(page, link)
    page.get_by_label("File").set_input_files(file)
    press(page, "Preview")


def confirm_import(page, outcome):
    press(page, "Import")
    expect(page.get_by_role("status").first).to_contain_text(outcome, timeout=60_000)


def invite(page, name, role):
    go(page, "Team")
    page.get_by_label("Username").fill(name)
    page.get_by_label(f"{role}:").check()
    press(page, "Make their link")
    return page.get_by_label("Invitation link").input_value()


def accept(page, link):
    page.goto(link)
    page.get_by_label("Choose a password").fill(PASSWORD)
    press(page, "Continue")


def sign_in(page, url, username):
    page.goto(f"{url}/sign-in/")
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Sign in")


def unit_text(page):
    expect(page.locator("#unit-text")).to_be_visible()
    return page.locator("#unit-text").text_content()


def expect_saved(page):
    expect(page.locator("#save-state")).to_have_text("✓ All saved")


def table(page, selector):
    rows = page.locator(f"{selector} tbody tr").all()
    return [[cell.split("\n")[0] for cell in row.locator("td").all_inner_texts()] for row in rows]


def figure(page, name):
    found = page.locator(".figures > div").filter(has=page.get_by_text(name, exact=True))
    return found.locator("dd").inner_text().split()[0].replace("−", "-")
