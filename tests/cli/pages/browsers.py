"""The system's Chromium and Firefox. Each starts once, when it is first needed, and its tabs are
used again, because a new tab costs more than most tests do."""

import os
import shutil

import pytest

LAPTOP = {"width": 1280, "height": 900}
PHONE = {"width": 360, "height": 700}

# Playwright turns off updates and telemetry. With these, no host's name can be resolved either.
CHROMIUM_OPTIONS = [
    "--disable-gpu",
    "--disable-quic",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
]
FIREFOX_PREFERENCES = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "dom.push.connection.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    # Fewer processes.
    "fission.autostart": False,
    "dom.ipc.processPrelaunch.enabled": False,
}


def launch(playwright, name):
    if name == "chromium":
        program = shutil.which("chromium") or pytest.skip("there is no Chromium")
        return playwright.chromium.launch(executable_path=program, args=CHROMIUM_OPTIONS)
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    # This channel drives an unpatched Firefox, through WebDriver BiDi.
    return playwright.firefox.launch(
        channel="moz-firefox",
        executable_path=program or pytest.skip("there is no Firefox"),
        firefox_user_prefs=FIREFOX_PREFERENCES,
        env=os.environ | {"MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"},  # or it ignores that server
    )


class Tab:
    """Collects all that its page logs, and any request that leaves the page's `home`."""

    def __init__(self, browser, name, options):
        self.browser_name, self.is_reusable = name, not options
        self.home, self.complaints = "", []
        self.page = page = browser.new_context(**{"viewport": LAPTOP} | options).new_page()
        page.set_default_timeout(20_000)
        page.on("console", lambda message: self.complaints.append(message.text))
        page.on("pageerror", lambda error: self.complaints.append(error.stack or error.message))
        page.on("dialog", lambda dialog: self.complaints.append(dialog.message))
        page.on("request", self.note_request)

    def note_request(self, request):
        if not request.url.startswith((self.home, "data:", "about:")):
            self.complaints.append(f"asked for {request.url}")


class Browsers:
    def __init__(self, playwright):
        self.playwright, self.running = playwright, {}
        self.idle = {"chromium": [], "firefox": []}

    def take(self, name, **options):
        """`options` are those of Playwright's contexts."""
        if name not in self.running:
            self.running[name] = launch(self.playwright, name)
        if self.idle[name] and not options:
            return self.idle[name].pop()
        return Tab(self.running[name], name, options)

    def give_back(self, tab):
        """Returns its complaints."""
        if tab.is_reusable:
            tab.page.goto("about:blank")
            if tab.page.viewport_size != LAPTOP:
                tab.page.set_viewport_size(LAPTOP)
            self.idle[tab.browser_name].append(tab)
        else:
            tab.page.context.close()
        complaints, tab.complaints = tab.complaints, []
        return complaints

    def close(self):
        for browser in self.running.values():
            browser.close()
