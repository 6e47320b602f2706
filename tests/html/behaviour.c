/* Pages in Chromium. Every test also fails on a script's error, or a refusal by the policy. */
#include "browser.h"
#include "pages.h"

#define TIP "$('#tip').textContent"
#define SHOWN(selector) "$$('" selector "').filter(e => e.checkVisibility()).length"

static void open_report(const char *arguments, const char *name)
{
    shell_ok("lapwing report %s -o %s", arguments, name);
    browser_open(name);
}

static void tab_to(const char *selector)
{
    for (int presses = 0;
         strcmp(browser_value("document.activeElement.matches(`%s`)", selector), "true") != 0;
         presses++) {
        if (presses == 40)
            test_fail("the Tab key does not reach %s", selector);
        browser_press("Tab");
    }
}

static void check_keys_in_a_map(void)
{
    tab_to("#locations figure > svg");
    browser_press("ArrowRight");
    assert_string_equal(browser_value(TIP), "core 0, lap work: 1.00 ms; emulated");
    browser_press("ArrowRight");
    browser_press("ArrowDown");
    assert_string_equal(browser_value(TIP), "core 1, lap wait: 5.00 ms; emulated");
    browser_press("End");
    assert_string_equal(browser_value(TIP), "core 2, lap wait: emulated, missing");
    browser_press("Escape");
    assert_string_equal(browser_value(TIP), "");
}

TEST(a_chart_is_read_and_saved_by_keyboard_and_stands_alone)
{
    browser_start();
    make_cores();
    open_report("cores.csv", "page.html");
    tab_to("#theme");
    browser_press("Enter");
    assert_string_equal(browser_value("getComputedStyle($('figure text')).fill"),
                        "rgb(228, 232, 238)");
    check_keys_in_a_map();
    browser_press("Tab");
    browser_press("Enter");
    browser_await_download();
    shell_ok("cp saved/chip-time-by-core-and-lap.svg map.svg");
    browser_open("map.svg");
    assert_string_equal(browser_value("document.documentElement instanceof SVGSVGElement"), "true");
    assert_string_equal(browser_value("getComputedStyle($('text')).fill"), "rgb(28, 36, 48)");
    assert_string_equal(browser_value("$$('title').length"), "6");
    const char *text = browser_value("$$('text').map(e => e.textContent).join('|')");
    assert_contains(text, "|emulated, scaled, missing|");
    assert_contains(text, "|time (ms)|");
    assert_contains(text, "the core hung");
}

static void check_tree(void)
{
    make_solve();
    open_report("solve", "solve.html");
    browser_point_at("$$('#cases title').find(e => e.textContent.includes('warm-up')).parentNode");
    assert_string_equal(browser_value(TIP), "0, warm-up: 9.00 ms");
    browser_point_at("$('h1')");
    assert_string_equal(browser_value(TIP), "");
    assert_contains(browser_value("$('.tree').innerText"), "halo\t3\t3.00 ms");
    browser_click("$$('.fold')[1]");
    assert_lacks(browser_value("$('.tree').innerText"), "halo");
    assert_contains(browser_value("$('.tree').innerText"), "work\t3\t5.00 ms");
}

static void check_search(void)
{
    assert_string_equal(browser_value(SHOWN(".cases summary")), "12");
    for (const char *key = "/n=1000 b"; *key; key++)
        browser_press(text_of("%c", *key));
    assert_string_equal(browser_value(SHOWN(".cases summary")), "1");
    assert_contains(browser_value("$('.cases details:not([hidden])').textContent"), "4.00 ms");
}

static void check_late_case(void)
{
    shell_ok("for n in $(seq 50); do for v in 0 2; do echo \"[::] B | k=<u>$n | v=$n$v\"; done; "
             "done >log");
    open_report("log", "long.html");
    assert_string_equal(browser_value(SHOWN(".cases summary")), "20");
    browser_click("$('.more')");
    browser_value("window.opened = new Promise(done => $('.cases').addEventListener('toggle', e => "
                  "e.target.nextElementSibling || done(), true)), 0");
    browser_click("$$('.cases summary')[49]");
    browser_value("opened");
    assert_contains(browser_value("$$('.cases details')[49].innerText"), "v\t501");
    browser_point_at("$$('.cases figure title').pop().parentNode");
    assert_string_equal(browser_value(TIP), "1: 502");
    assert_string_equal(browser_value("$$('u').length"), "0");
}

static void check_media(void)
{
    browser_call("Emulation.setDeviceMetricsOverride",
                 "{\"width\":360,\"height\":700,\"deviceScaleFactor\":1,\"mobile\":false}");
    assert_string_equal(browser_value("document.documentElement.scrollWidth <= innerWidth"),
                        "true");
    assert_string_equal(browser_value("$('.wide > svg').getScreenCTM().a > 0.75"), "true");
    const char *dark = "\"features\":[{\"name\":\"prefers-color-scheme\",\"value\":\"dark\"}]";
    browser_call("Emulation.setEmulatedMedia", text_of("{%s}", dark));
    open_report("sweep.csv", "dark.html");
    assert_string_equal(browser_value("getComputedStyle(document.body).backgroundColor"),
                        "rgb(17, 21, 27)");
    browser_call("Emulation.setEmulatedMedia", text_of("{\"media\":\"print\",%s}", dark));
    assert_string_equal(browser_value("getComputedStyle(document.body).color"), "rgb(28, 36, 48)");
    assert_string_equal(browser_value(SHOWN("nav, .save, input")), "0");
    browser_value("dispatchEvent(new Event('beforeprint'))");
    assert_string_equal(browser_value(SHOWN(".tree")), "12");
}

TEST(a_page_can_be_pointed_at_folded_searched_and_printed)
{
    browser_start();
    check_tree();
    check_late_case();
    make_sweep();
    open_report("sweep.csv", "sweep.html");
    check_search();
    check_media();
}

/* Whichever font the browser has taken, no text may be cut off at the edge of its chart. */
static void check_text_fits(void)
{
    assert_string_equal(
        browser_value("$$('figure text:not([transform])').filter(e => (b => b.x < 0 || b.x + "
                      "b.width > e.ownerSVGElement.viewBox.baseVal.width)(e.getBBox()))"
                      ".map(e => e.textContent)"),
        "");
}

/* Every chart must also be well-formed XML. */
static void check_is_harmless(void)
{
    check_text_fits();
    assert_string_equal(browser_value("$$('img, u, body script').length + $$('b').filter(e => "
                                      "e.children.length && !e.closest('summary')).length"),
                        "0");
    assert_string_equal(
        browser_value("$$('figure > svg').filter(svg => new DOMParser().parseFromString("
                      "new XMLSerializer().serializeToString(svg), "
                      "'image/svg+xml').querySelector('parsererror')).length"),
        "0");
    assert_string_equal(browser_value("performance.getEntriesByType('resource').length"), "0");
}

TEST(hostile_names_stay_text_in_a_browser)
{
    browser_start();
    make_hostile();
    open_report("hostile", "records.html");
    check_is_harmless();
    assert_contains(browser_value("$('.tree').innerText"), HOSTILE "\\xff\\x01\\uffffé");
    assert_contains(browser_value("document.title"), "<img src=x");
    browser_value("$('figure > svg').focus()");
    browser_press("Home");
    assert_contains(browser_value(TIP), "<img src=x onerror=alert(1)>");
    check_is_harmless();
    open_report("hostile.csv --by core", "table.html");
    check_is_harmless();
    shell("lapwing compare --across \"<u>'\" hostile.csv -o compare.html");
    browser_open("compare.html");
    check_is_harmless();
    assert_string_equal(browser_value("$('h1').textContent"), "<u>'=<b>1 against <u>'=<b>0");
    shell_ok("printf 'benchmark,metric,value,repetition,missing\\nB,v,1,0,\\nB,v,,1,%%s\\n' "
             "\"$(seq -s ' ' -f 'nodes=%%g' 40)\" >wordy.csv");
    open_report("wordy.csv", "wordy.html");
    check_text_fits();
}
