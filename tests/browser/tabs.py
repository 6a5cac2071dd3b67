"""One small way to drive a tab of Chromium, by Playwright, or of Debian's Firefox, by Marionette.

Playwright drives only its own build of Firefox.
"""

import time

from marionette_driver import By, keys

PATIENCE = 30  # seconds


class Tab:
    """An engine supplies `visit`, `run`, `click`, `type` and `press`."""

    def of(self, selector, expression):
        """Of the first `element` that matches; None if there is none."""
        return self.run(
            f"css => {{ const element = document.querySelector(css); return element && {expression} }}", selector
        )

    def text(self, selector):
        return self.of(selector, "element.textContent") or ""

    def has(self, selector):
        return bool(self.of(selector, "element.checkVisibility({visibilityProperty: true})"))

    def top(self, selector):
        return self.of(selector, "element.getBoundingClientRect().top")

    def address(self):
        return self.run("() => location.pathname + location.search")

    def fill(self, selector, text):
        self.of(selector, "(element.focus(), element.select())")
        self.type(text)

    def choose(self, selector, value):
        self.run(
            """([css, value]) => {
              const list = document.querySelector(css);
              list.focus();
              list.value = value;
              for (const name of ["input", "change"]) list.dispatchEvent(new Event(name, {bubbles: true}));
            }""",
            [selector, value],
        )

    def back(self):
        """Returns as soon as the address has changed."""
        before = self.address()
        self.run("() => history.back()")
        self.until(lambda: self.address() != before)

    def until(self, holds):
        deadline = time.monotonic() + PATIENCE
        while not holds():
            assert time.monotonic() < deadline, f"At {self.address()}: {' '.join(self.text('main').split())[:300]}"
            time.sleep(0.05)


class ChromiumTab(Tab):
    def __init__(self, page):
        self.page = page

    def visit(self, url):
        self.page.goto(url)

    def run(self, function, argument=None):
        return self.page.evaluate(function, argument)

    def click(self, selector, count=1):
        self.page.click(selector, click_count=count)

    def type(self, text):
        self.page.keyboard.type(text)

    def press(self, key):
        self.page.keyboard.press(key)


class FirefoxTab(Tab):
    KEYS = (("Enter", keys.Keys.ENTER), ("ArrowDown", keys.Keys.ARROW_DOWN), ("ArrowUp", keys.Keys.ARROW_UP))

    def __init__(self, marionette):
        self.marionette = marionette

    def visit(self, url):
        self.marionette.navigate(url)

    def run(self, function, argument=None):
        return self.marionette.execute_script(f"return ({function})(arguments[0])", [argument], sandbox=None)

    def click(self, selector, count=1):
        self.of(selector, "element.scrollIntoView({block: 'nearest'})")
        mouse = self.marionette.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        mouse.pointer_move(0, 0, origin=self.marionette.find_element(By.CSS_SELECTOR, selector))
        for _ in range(count):
            mouse.pointer_down().pointer_up()
        mouse.perform()

    def type(self, text):
        self.marionette.actions.sequence("key", "keyboard").send_keys(text).perform()

    def press(self, key):
        self.type(dict(self.KEYS)[key])
