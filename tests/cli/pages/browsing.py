"""Using a page in a browser, as its reader would."""

import csv
from urllib.parse import parse_qs, urljoin
from xml.etree import ElementTree

import pytest
from support import run

EVERYWHERE = ["chromium-file", "chromium-served", "firefox-file", "firefox-served"]

# Keeps the next download in the page. Playwright learns of none from an unpatched Firefox.
CATCH_DOWNLOAD = """() => {
    const create = URL.createObjectURL;
    window.caught = new Promise((resolve) => {
        URL.createObjectURL = (blob) => {
            URL.createObjectURL = create;
            HTMLAnchorElement.prototype.click = function () {
                delete HTMLAnchorElement.prototype.click;
                resolve(blob.text().then((text) => [this.download, text]));
            };
            return create(blob);
        };
    });
}"""

FITS = """new Promise((done) => requestAnimationFrame(() => setTimeout(done)))
    .then(() => document.documentElement.scrollWidth <= innerWidth)"""

DESCRIBE_ROW = """async (table) => {
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    const row = table.querySelector("tr[aria-selected=true]");
    const { left, top, height } = row.getBoundingClientRect();
    const isInSight = row.contains(document.elementFromPoint(left + 5, top + height / 2));
    return [isInSight, table === document.activeElement, [...row.cells].map((c) => c.textContent)];
}"""


def only(*words):
    """Runs a test that uses `look` in fewer places: @only("served"), @only("chromium", "file")."""
    places = [place for place in EVERYWHERE if all(word in place for word in words)]
    return pytest.mark.parametrize("look", places, indirect=True)


class Visit:
    def __init__(self, tab, url, state=""):
        self.tab, self.page = tab, tab.page
        self.is_served = url.startswith("http:")
        self.open(url, state)

    def open(self, url, state=""):
        self.url = url
        self.tab.home = urljoin(url, "/") if self.is_served else url
        self.page.goto(f"{url}#{state}")

    def wait(self):
        """Until the page has started, and no part of it waits for an answer."""
        self.page.wait_for_selector("html[data-state=ready]:not([data-asking])", state="attached")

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

    def follow(self, link, within=None):
        self.wait()
        (within or self.page).get_by_role("link", name=link).first.click()

    def show(self, finding):
        self.follow("Show", self.page.locator("#findings li", has_text=finding))
        self.wait()

    def notices(self):
        self.wait()
        return " ".join(self.page.locator(".notice").all_text_contents())

    def options(self, menu):
        self.wait()
        return self.menu(menu).locator("option").all_text_contents()

    def findings(self):
        if self.is_served:  # a file may be open without its script
            self.wait()
        texts = "all => all.map(li => ['h3', 'p'].map(tag => li.querySelector(tag).textContent))"
        return dict(self.page.locator("#findings li").evaluate_all(texts))

    def fits(self):
        """Whether the page is no wider than its window, once it has been laid out anew."""
        self.wait()
        return self.page.evaluate(FITS)

    def card(self, title):
        return self.page.get_by_role("region", name=title, exact=True)

    def rows(self, title):
        """The texts of the table's cells, for the rows that are built."""
        self.wait()
        self.card(title).locator("table").wait_for()
        rows = self.card(title).locator("tbody tr:not([aria-hidden])")
        return rows.evaluate_all("rows => rows.map(r => [...r.cells].map(c => c.textContent))")

    def names(self, title):
        return [row[0] for row in self.rows(title)]

    def chosen(self, title, has_focus=True):
        """The texts of the table's chosen row, which has to be in sight."""
        self.wait()
        is_in_sight, is_focused, texts = self.card(title).locator("table").evaluate(DESCRIBE_ROW)
        assert is_in_sight and is_focused == has_focus, texts
        return texts

    def state(self, key):
        """A key's value in the URL, once that has caught up."""
        wait = "new Promise(done => setTimeout(() => done(location.hash.slice(1)), 160))"
        return parse_qs(self.page.evaluate(wait))[key][0]

    def texts(self, title):
        """Those in the card's drawing."""
        self.card(title).locator(".drawing > svg").wait_for()
        return self.card(title).locator(".drawing text").all_text_contents()

    def tip(self):
        tip = self.page.locator("#tip")
        labels, values = (tip.locator(part).all_inner_texts() for part in ("span", "b"))
        return tip.locator("p").inner_text(), dict(zip(labels, values, strict=True))

    def save(self, title, form):
        """The name and the text of a card's download."""
        self.wait()
        self.page.evaluate(CATCH_DOWNLOAD)
        self.press(f"Download {form}", self.card(title))
        return self.page.evaluate("window.caught")

    def download(self, title, form):
        return self.save(title, form)[1]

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
        self.wait()


def column(rows, title, key="region"):
    return {row[key]: float(row[title]) for row in rows if row[title]}


def close(expected):
    """A page keeps seven digits."""
    return pytest.approx(expected, rel=2e-6, abs=1e-9)


def report(*args):
    run("report", *args, "-o", "page.html")
    return "page.html"
