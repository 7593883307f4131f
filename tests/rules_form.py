"""A person at the rules form, who goes by its words."""


class RulesForm:
    def __init__(self, page):
        self.page = page
        self.sample, self.force = page.locator(".hw-rules-sample"), page.locator(".hw-force")

    def section(self, name):
        return self.page.locator(f"[data-section={name}]")

    def rows(self, name):
        return self.section(name).locator(".hw-row")

    def values(self, marker):
        """What the sample's entries have in a field."""
        return self.sample.locator(f"[data-marker={marker}] td")

    def add(self, button, controls=None):
        adder = self.page.get_by_role("button", name=f"+ {button}", exact=True)
        adder.click()
        self.fill(self.page.locator(".hw-form section", has=adder).locator(".hw-row").last, controls or {})

    def fill(self, row, controls):
        """Types or chooses a value for each control, which is named by its label."""
        for label, value in controls.items():
            control = row.get_by_label(label, exact=True).last
            if control.evaluate("control => control.tagName") == "SELECT":
                control.select_option(label=value)
            else:
                control.fill(value)
