"""Opening a page in Chromium, as its reader would. Every visit also checks that the page logs
nothing and asks for no other file."""

import csv
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support import run


class Visit:
    def __init__(self, context, file, state):
        self.url, self.complaints = Path(file).resolve().as_uri(), []
        self.page = page = context.new_page()
        page.set_default_timeout(20_000)
        page.on("console", lambda message: self.complaints.append(message.text))
        page.on("pageerror", lambda error: self.complaints.append(error.stack))
        page.on("dialog", lambda dialog: self.complaints.append(dialog.message))
        page.on("request", self.note_request)
        page.goto(f"{self.url}#{state}")

    def note_request(self, request):
        if not request.url.startswith((self.url, "data:")):
            self.complaints.append(f"asked for {request.url}")

    def views(self):
        return self.page.locator("nav a").all_inner_texts()

    def go(self, view):
        self.page.get_by_role("navigation").get_by_role("link", name=view, exact=True).click()

    def press(self, button, within=None):
        (within or self.page).get_by_role("button", name=button, exact=True).click()

    def menu(self, name):
        field = self.page.locator("label", has=self.page.locator(f"span:text-is('{name}')"))
        return field.locator("select")

    def choose(self, menu, label):
        self.menu(menu).select_option(label=label)

    def toggle(self, key, *chips):
        """In the Runs view, to which it goes."""
        self.go("Runs")
        for chip in chips:
            self.press(chip, self.page.get_by_role("group", name=key, exact=True))

    def notices(self):
        return " ".join(self.page.locator(".notice").all_text_contents())

    def options(self, menu):
        return self.menu(menu).locator("option").all_text_contents()

    def findings(self):
        items = self.page.locator("#findings li").all()
        return {item.locator("h3").inner_text(): item.locator("p").inner_text() for item in items}

    def card(self, title):
        return self.page.get_by_role("region", name=title, exact=True)

    def rows(self, title):
        """The texts of the table's cells, for the rows that are built."""
        self.card(title).locator("table").wait_for()
        rows = self.card(title).locator("tbody tr:not([aria-hidden])")
        return rows.evaluate_all("rows => rows.map(r => [...r.cells].map(c => c.textContent))")

    def names(self, title):
        return [row[0] for row in self.rows(title)]

    def texts(self, title):
        """Those in the card's drawing."""
        self.card(title).locator(".drawing > svg").wait_for()
        return self.card(title).locator(".drawing text").all_text_contents()

    def tip(self):
        tip = self.page.locator("#tip")
        labels, values = (tip.locator(part).all_inner_texts() for part in ("span", "b"))
        return tip.locator("p").inner_text(), dict(zip(labels, values, strict=True))

    def download(self, title, form):
        with self.page.expect_download() as download:
            self.press(f"Download {form}", self.card(title))
        return Path(download.value.path()).read_text()

    def csv(self, title):
        return list(csv.DictReader(self.download(title, "CSV").splitlines()))

    def svg(self, title):
        return ElementTree.fromstring(self.download(title, "SVG"))

    def chart(self, title):
        """{(series, x): y}"""
        rows = (list(row.values()) for row in self.csv(title))
        return {(series, x): float(y) for series, x, y, *_ in rows}

    def reload(self, expected):
        """Once the URL has caught up, so that it has `expected` in it."""
        self.page.wait_for_url(lambda url: expected in url)
        self.page.reload()
        self.page.wait_for_selector("nav")


def column(rows, title, key="region"):
    return {row[key]: float(row[title]) for row in rows if row[title]}


def close(expected):
    """A page keeps seven digits."""
    return pytest.approx(expected, rel=2e-6, abs=1e-9)


def report(*args):
    run("report", *args, "-o", "page.html")
    return "page.html"
