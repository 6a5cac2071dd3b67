"""Sending a page's form as a browser without scripts would."""

from html.parser import HTMLParser


class _Forms(HTMLParser):
    def __init__(self):
        super().__init__()
        self.forms, self.control = [], None

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        if tag == "form":
            self.forms.append({"action": attrs.get("action"), "fields": [], "buttons": []})
        elif tag == "input" and "name" in attrs and (attrs.get("type") != "checkbox" or "checked" in attrs):
            self.forms[-1]["fields"].append([attrs["name"], attrs.get("value") or ""])
        elif tag in ("select", "textarea"):
            self.control = [attrs["name"], None if tag == "select" else ""]
            self.forms[-1]["fields"].append(self.control)
        elif tag == "option" and self.control and (self.control[1] is None or "selected" in attrs):
            self.control[1] = attrs.get("value") or ""
        elif tag == "button" and self.forms:
            self.control = [attrs, attrs.get("aria-label", "")]
            self.forms[-1]["buttons"].append(self.control)

    def handle_data(self, data):
        if self.control and self.lasttag in ("textarea", "button"):
            self.control[1] += data.removeprefix("\n")

    def handle_endtag(self, tag):
        if tag != "option":
            self.control = None


def form_of(response, label):
    """The address and fields that the button with these words would send."""
    parser = _Forms()
    parser.feed(response.text)
    form, button = next((form, button) for form in parser.forms for button, words in form["buttons"] if label in words)
    fields = {}
    for name, value in [*form["fields"], *([[button["name"], button["value"]]] if "name" in button else [])]:
        fields.setdefault(name, []).append(value)
    return form["action"] or response.request["PATH_INFO"], fields


def press(client, response, label, **changes):
    action, fields = form_of(response, label)
    return client.post(action, fields | changes)
