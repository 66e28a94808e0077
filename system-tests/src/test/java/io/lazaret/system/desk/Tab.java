package io.lazaret.system.desk;

import static org.assertj.core.api.Assertions.assertThat;

import com.deque.html.axecore.playwright.AxeBuilder;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.assertions.LocatorAssertions;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.ColorScheme;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** One person at the desk, who finds things by their words and labels. */
final class Tab {
    /** Names a folder that gets a light, a dark and a narrow picture of every inspected page. */
    private static final String SCREENSHOTS = System.getProperty("lazaret.screenshots");

    private static final int PATIENCE_MILLIS = 20_000;
    private static final int WIDE = 1360;
    private static final int NARROW = 420;
    private static final int HIGH = 640;

    private final Page page;
    private final List<String> scriptFaults = new ArrayList<>();

    Tab(Page page) {
        this.page = page;
        page.setDefaultTimeout(PATIENCE_MILLIS);
        page.setViewportSize(WIDE, HIGH);
        page.onPageError(scriptFaults::add);
        page.onDialog(dialog -> {
            scriptFaults.add("A script opened a dialog");
            dialog.dismiss();
        });
        page.onConsoleMessage(message -> {
            if (message.text().contains("Content Security Policy")) {
                scriptFaults.add(message.text());
            }
        });
    }

    Page page() {
        return page;
    }

    Tab signIn(String user, String password) {
        return go("/login").type("Name", user).type("Password", password).press("Sign in");
    }

    Tab go(String path) {
        page.navigate(path);
        return this;
    }

    Tab follow(String link) {
        return click(page.getByRole(AriaRole.LINK, new Page.GetByRoleOptions().setName(link))
                .first());
    }

    Tab followRow() {
        return click(page.locator("tbody a").first());
    }

    Tab press(String button) {
        return click(page.getByRole(AriaRole.BUTTON, new Page.GetByRoleOptions().setName(button))
                .first());
    }

    Tab unfold(String summary) {
        return click(page.locator("summary").getByText(summary).first());
    }

    private Tab click(Locator target) {
        target.click();
        page.waitForLoadState();
        return this;
    }

    Tab type(String label, String text) {
        page.getByLabel(label)
                .and(page.locator(":is(input, textarea):visible"))
                .first()
                .fill(text);
        return this;
    }

    Locator field(String label) {
        return page.getByLabel(label)
                .and(page.locator(":is(input, textarea, select):visible"))
                .first();
    }

    /** Waits for each text, so a page that refreshes itself can be watched. */
    Tab sees(String... texts) {
        for (String text : texts) {
            PlaywrightAssertions.assertThat(page.locator("main"))
                    .containsText(
                            text,
                            new LocatorAssertions.ContainsTextOptions()
                                    .setUseInnerText(true)
                                    .setTimeout(PATIENCE_MILLIS));
        }
        return this;
    }

    /** Looks through the markup too, where a leak would not show on screen. */
    Tab lacks(String... texts) {
        assertThat(page.content()).doesNotContain(texts);
        return this;
    }

    /** Holds the page to axe's rules, to the content security policy, and to fitting a narrow window. */
    Tab inspect(String name) {
        checkAccessibility(name);
        photograph(name);
        page.setViewportSize(NARROW, HIGH);
        photograph(name + "-narrow");
        assertThat((Integer) page.evaluate("document.documentElement.scrollWidth"))
                .as("the width of %s in a narrow window", name)
                .isLessThanOrEqualTo(NARROW);
        page.setViewportSize(WIDE, HIGH);
        inTheDark(() -> photograph(name + "-dark"));
        assertThat(scriptFaults).isEmpty();
        return this;
    }

    Tab inspectInTheDark(String name) {
        inTheDark(() -> checkAccessibility(name + " in dark mode"));
        return this;
    }

    private void inTheDark(Runnable look) {
        page.emulateMedia(new Page.EmulateMediaOptions().setColorScheme(ColorScheme.DARK));
        look.run();
        page.emulateMedia(new Page.EmulateMediaOptions().setColorScheme(ColorScheme.LIGHT));
    }

    private void checkAccessibility(String name) {
        var results = new AxeBuilder(page).setLegacyMode(true).analyze();
        assertThat(results.isErrored()).as("axe ran on %s", name).isFalse();
        assertThat(results.getViolations().stream()
                        .flatMap(rule -> rule.getNodes().stream().map(node -> rule.getId() + ": " + node.getHtml())))
                .as("accessibility faults of %s", name)
                .isEmpty();
    }

    private void photograph(String name) {
        if (SCREENSHOTS != null) {
            page.screenshot(
                    new Page.ScreenshotOptions().setFullPage(true).setPath(Path.of(SCREENSHOTS, name + ".png")));
        }
    }
}
