//! `locum fix`: the exact change in each language, and in each form of writing a locator.

use serde_json::{Value, json};

use crate::harness::Project;
use crate::runs::{css, healed, project_with};

/// Code in which `«old¦new»` marks each change, as it is before (0) or after (1).
pub fn side(marked: &str, side: usize) -> String {
    let part = |part: &str| match part.split_once('»') {
        Some((change, rest)) => change.split('¦').nth(side).expect("two sides").to_owned() + rest,
        None => part.to_owned(),
    };
    marked.split('«').map(part).collect()
}

/// Writes marked files, runs `locum fix --write`, and gives what it said if they did not change as marked.
pub fn fix(project: &Project, files: &[(&str, &str)]) -> Result<String, String> {
    files.iter().for_each(|(name, code)| project.write(name, side(code, 0)));
    let said = project.locum(&["fix", "--write"]).failure(0);
    match files.iter().find(|(name, code)| project.read(name) != side(code, 1)) {
        Some((name, code)) => Err(format!("{name}\n{code}\nbecame\n{}\n{said}", project.read(name))),
        None => Ok(said),
    }
}

fn locator(text: &str) -> Value {
    match text.split_once(" = ") {
        Some((using, value)) => json!({"using": using, "value": value}),
        None if text.starts_with("//") => json!({"using": "xpath", "value": text}),
        None => css(text),
    }
}

fn project_healing(sent: &str, suggestion: &str) -> Project {
    let mut heal = healed("/", "", "");
    heal["key"]["locator"] = locator(sent);
    heal["event"]["decided"]["suggestion"] = locator(suggestion);
    project_with(&[heal])
}

/// Each case is what the client sent, the suggestion, and the code. A second fix must find nothing left to do.
#[track_caller]
fn assert_forms(name: &str, cases: &[(&str, &str, &str)]) {
    let failure = |(sent, suggestion, code): &(&str, &str, &str)| {
        let project = project_healing(sent, suggestion);
        fix(&project, &[(name, code)]).err().or_else(|| {
            let said = project.locum(&["fix", "--write"]).failure(0);
            let is_done =
                said.contains("Fixed already") || said.contains("may not be") || !code.contains('«');
            (!is_done || project.read(name) != side(code, 1)).then(|| format!("{code}\n{said}"))
        })
    };
    let failures: Vec<_> = cases.iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

const ID: &str = r#"[id="buy"]"#;
const OLD_ROW: &str = "#bar b[x='Ann']";
const NEW_ROW: &str = "#bar i[y='Ann']";

#[test]
#[rustfmt::skip]
fn python() {
    assert_forms("test_shop.py", &[
        (ID, "#go", "BUY = By.ID, '«buy¦go»'\nx = 1"),
        (ID, "#go", "# By.ID, 'buy'\n'''(By.ID, 'buy')'''\nf(By.ID, '«buy¦go»')\nf(By.NAME, 'buy')"),
        (r#"[name="q"]"#, r#"[x="1"]"#, r#"f(by=By.«NAME¦CSS_SELECTOR», value="«q¦[x='1']»")"#),
        (ID, ".go", r#"d.find_element("«id¦css selector»", "«buy¦.go»")"#),
        (ID, ".go", r#"d.find_element_by_«id¦css_selector»("«buy¦.go»")"#),
        (r"#a\:b", "#c", r"(By.CSS_SELECTOR, r'#«a\:b¦c»')"),
        (".tab", ".bar .tab", "(By.«CLASS_NAME¦CSS_SELECTOR», '«¦.bar .»tab')"),
        ("tag name = h1", "h2", "(By.TAG_NAME, 'h«1¦2»')"),
        ("link text = Buy", "//a[.='Go']", r#"(By.«LINK_TEXT¦XPATH», "«Buy¦//a[.='Go']»")"#),
        ("#a .b", "#a .c", "f(By.CSS_SELECTOR, '#a \\\n.«b¦c»')"),
        ("#a .b", "#a .c", "f(By.CSS_SELECTOR, '#a ' \\\n  '.«b¦c»')"),
        ("id = buy", "accessibility id = Go", "(AppiumBy.«ID¦ACCESSIBILITY_ID», '«buy¦Go»')"),
        ("id = buy", "accessibility id = Go", "from a import AppiumBy\n(«By.ID¦AppiumBy.ACCESSIBILITY_ID», '«buy¦Go»')"),
        ("id = buy", "accessibility id = Go", "(By.ID, 'buy')"),
    ]);
}

#[test]
#[rustfmt::skip]
fn python_values_are_followed() {
    assert_forms("test_shop.py", &[
        ("#buy", "#go", "class T:\n  def click(self, css): self.d.find_element(By.CSS_SELECTOR, css).click()\n  def test_a(self): self.click('#«buy¦go»')"),
        ("#buy", "//a", "def click(css): find(By.CSS_SELECTOR, css)\nclick('#buy')"),
        (".buy", ".go", "def by_class(name): return By.CSS_SELECTOR, '.' + name\nby_class('«buy¦go»')\nsay('buy')"),
        (".buy", ".go .on", "def by_class(name): return By.CSS_SELECTOR, '.' + name\nby_class('buy')"),
        (".buy", ".go", "from lib import by_class\nby_class('«buy¦go»')"),
        (ID, "#go", "def press(id): find(By.ID, id)\npress(id='«buy¦go»')\npress('other')"),
        (ID, "#go", "class P:\n  buy = '«buy¦go»'\nclass Q:\n  buy = 'buy'\nfind(By.ID, P.buy)"),
        (ID, "#go", "class P:\n  def __init__(self, id): self.id = id\n  def get(self): find(By.ID, self.id)\nP('«buy¦go»').get()"),
        (ID, "#go", "IDS = {'a': '«buy¦go»', 'b': 'buy'}\nfind(By.ID, IDS['a'])"),
        (ID, "#go", "for id in ['«buy¦go»', 'other']:\n  find(By.ID, id)"),
        (ID, "#go", "@pytest.mark.parametrize('id, text', [('«buy¦go»', 'buy')])\ndef test_a(id, text):\n  assert find(By.ID, id).text == text"),
        (ID, ".go", "BUY = '«buy¦.go»'\nfind(By.«ID¦CSS_SELECTOR», BUY)"),
        (ID, "#go", "BUY = 'buy'\nfind(By.ID, BUY)\nfield.send_keys(BUY)"),
        (ID, "#go", "BUY = 'buy'\nfind(By.ID, BUY)\nfind(By.NAME, BUY)"),
        ("#buy", "#go", "class T(BaseCase):\n  def test_a(self):\n    self.click('#«buy¦go»')\n    self.type('#«buy¦go»', '#buy')\n    assert url == '#buy'"),
    ]);
}

#[test]
#[rustfmt::skip]
fn templates() {
    assert_forms("test_shop.py", &[
        (OLD_ROW, NEW_ROW, r##"(By.CSS_SELECTOR, f"#bar «b[x¦i[y»='{row.name}']")"##),
        (OLD_ROW, NEW_ROW, r##"f(By.CSS_SELECTOR, "#bar «b[x¦i[y»='{}']".format(g(a, b)))"##),
        (OLD_ROW, NEW_ROW, r##"f(By.CSS_SELECTOR, "#bar «b[x¦i[y»='%(n)s']" % {"n": n})"##),
        (OLD_ROW, NEW_ROW, "ROW = \"#bar «b[x¦i[y»='%s']\"\nf(By.CSS_SELECTOR, ROW % n)"),
        (OLD_ROW, NEW_ROW, "BAR = '#bar'\r\nGO = By.CSS_SELECTOR, BAR + \" «b[x¦i[y»='Ann']\"\r\nx = 1"),
        (OLD_ROW, "#nav b[x='Ann']", "BAR = '#«bar¦nav»'\nGO = By.CSS_SELECTOR, BAR + \" b[x='Ann']\""),
        (OLD_ROW, NEW_ROW, "f(By.CSS_SELECTOR, (f'{BAR} '\n  \"«b[x¦i[y»='\" + str(n) + \"']\"))"),
        (OLD_ROW, NEW_ROW, "css = f\"#bar «b[x¦i[y»='{n}']\"\nlog(css)\nd.find_element(By.CSS_SELECTOR, css)"),
        (OLD_ROW, NEW_ROW, "ROW = (By.CSS_SELECTOR, \"#bar «b[x¦i[y»='{}']\")\nclick(fill(ROW, 'Ann'))"),
        (r#"[id="row-7"]"#, "#line-7", "(By.ID, f'«row¦line»-{n}')"),
        (r#"[id="row-7"]"#, "[x='{a}-7']", r#"(By.«ID¦CSS_SELECTOR», f'«row¦[x="{{a}}»-{n}«¦"]»')"#),
        (r#"[id="row-7"]"#, r#"[x="5%-7"]"#, r#"(By.«ID¦CSS_SELECTOR», '«row¦[x="5%%»-%d«¦"]»' % n)"#),
        ("//bar/b[.='1']", "//bar/i", r#"(By.XPATH, f"//bar/b[.='{n}']")"#),
        ("//bar/b[.='1']", "//bar/b[1]", r#"(By.XPATH, f"//bar/b[.='{n}']")"#),
        ("//bar/b[.='1']", "//bar/b[.='10']", r#"(By.XPATH, f"//bar/b[.='{n}']")"#),
        ("//bar/b[.='1']", r#"//bar[@a="b"]/b[.='1']"#, r#"(By.XPATH, rf"//bar/b[.='{n}']")"#),
    ]);
}

#[test]
#[rustfmt::skip]
fn rust() {
    assert_forms("tests/shop.rs", &[
        (ID, "#go-on", r#"fn main() { By::Id("«buy¦go-on»"); /* By::Id("buy") */ }"#),
        (".buy", "#go", "fn main() { By::«ClassName¦Css»(\n  \"«buy¦#go»\",\n) }"),
        (r#"[data-testid="a"]"#, r#"[data-testid="b"]"#, r#"fn main() { By::Testid("«a¦b»") }"#),
        (r#"a[x="1"]"#, "#go", r###"fn main() { By::Css(r#"«a[x="1"]¦#go»"#) }"###),
        (r#"a[x="1"]"#, r#"b[x="1"]"#, r#"fn main() { By::Css("«a¦b»[x=\"1\"]") }"#),
        ("#a .b", "#a .c", "fn main() { By::Css(\"#a \\\n    .«b¦c»\") }"),
        ("h1", "h2.a", r#"struct P { #[by(wait(timeout_ms = 1), «tag¦css» = "«h1¦h2.a»")] a: T }"#),
        (ID, "#go", "const BUY: &str = \"«buy¦go»\";\nfn main() { assert!(d.find(By::Id(BUY)).await.is_ok()); }"),
        (ID, "#go", "impl P { const BUY: &str = \"«buy¦go»\"; fn by() -> By { By::Id(Self::BUY) } }"),
        ("#buy", "#go", "async fn click(d: &WebDriver, css: &str) { d.find(By::Css(css)).await }\nfn main() { click(&driver, \"#«buy¦go»\").await?; }"),
        (OLD_ROW, NEW_ROW, r##"fn main() { By::Css(&format!("#bar «b[x¦i[y»='{}']", row.name())) }"##),
        (OLD_ROW, NEW_ROW, r##"const BAR: &str = "#bar"; fn main() { By::Css(format!("{BAR} «b[x¦i[y»='{name}']").as_str()) }"##),
        (ID, "#go", "#[test]\n#[ignore]\nfn a() { By::Id(\"buy\"); }\n#[test]\nfn b() { By::Id(\"«buy¦go»\"); }"),
        (ID, "#go", "#[test]\n#[ignore = \"needs a browser\"]\nfn a() { By::Id(\"«buy¦go»\"); }"),
        ("//a", "id = buy", r#"fn main() { By::XPath("//a") }"#),
    ]);
}

#[test]
#[rustfmt::skip]
fn javascript_and_typescript() {
    for name in ["shop.test.js", "shop.test.ts"] {
        assert_forms(name, &[
            (r#"*[id="buy"]"#, "#go", "x = /'/; By.id('«buy¦go»')"),
            (".a.b", "#go", "By.«className¦css»(`«a b¦#go»`)"),
            (r#"*[name="q"]"#, "#go", "d.findElement({ «name¦css»: '«q¦#go»' })"),
            ("#buy", "//a[.='Go']", r#"await $('«#buy¦//a[.="Go"]»').click()"#),
            ("li.a", "li.b", "await browser.$$(`li.«a¦b»`)"),
            (OLD_ROW, NEW_ROW, "By.css(`#bar «b[x¦i[y»='${rows[0].name}']`)"),
            ("#buy", "#go", "const ui = { buy: '#«buy¦go»' }; const { buy } = ui; const by = (css) => By.css(css); by(buy)"),
            ("#buy", "#go", "module.exports = { 'buys': (browser) => { browser.waitForElementVisible('#«buy¦go»').click('#«buy¦go»') } }"),
            ("#buy", "#go", "module.exports = { elements: { buy: { selector: '#«buy¦go»' } } }"),
            ("#buy", "#go", "it.skip('a', () => By.css('#buy')); it('b', () => By.css('#«buy¦go»'))"),
            ("#buy", "#go", "jQuery(() => $('#buy').hide())"),
        ]);
    }
    assert_forms("shop.test.ts", &[
        ("#buy", "#go", "class P { private readonly buy: string = '#«buy¦go»' as const; get by(): By { return By.css(<string>this.buy) } }"),
    ]);
}

#[test]
#[rustfmt::skip]
fn java() {
    assert_forms("ShopTest.java", &[
        (r"#buy\-now", "#go-on", r#"class A { By a = By.id("«buy-now¦go-on»"); }"#),
        ("*[name='q']", r#"[x="1"]"#, r#"class A { By a = By.«name¦cssSelector»("«q¦[x='1']»"); }"#),
        (r".\32 x", "#go", r##"class A { @FindBy(«className¦css» = "«2x¦#go»") WebElement a; }"##),
        ("#a", "p.b", r#"class A { @FindBy(using = "«a¦p.b»", how = How.«ID¦CSS») WebElement a; }"#),
        ("#buy", "#go", r#"import static org.openqa.selenium.By.id; class A { By a = id("«buy¦go»"); }"#),
        ("#buy", ".go", r#"import static org.openqa.selenium.By.id; class A { By a = id("buy"); }"#),
        ("//a[.='Größe']", "//b[.='Größe ü']", r#"class A { By a = By.xpath("//«a¦b»[.='Gr\u00f6\u00dfe«¦ \u00fc»']"); }"#),
        (OLD_ROW, NEW_ROW, r##"class A { By a = By.cssSelector(String.format("#bar «b[x¦i[y»='%1$s']", name)); }"##),
        (OLD_ROW, NEW_ROW, r##"class A { By a = By.cssSelector("#bar «b[x¦i[y»='" + row.name() + "']"); }"##),
        ("#buy", "#go", r#"class A { static final String B = "«buy¦go»"; void press(String id) { find(By.id(id)); } @Test void a() { press(B); } }"#),
        ("#buy", "#go", r##"class A { @Test void a() { $("#«buy¦go»").click(); $$("#«buy¦go»").shouldHave(size(1)); } }"##),
        ("#buy", "#go", r#"class A { @Disabled @Test void a() { By.id("buy"); } void unused() { By.id("buy"); } @Test void b() { By.id("«buy¦go»"); } }"#),
        ("id = buy", "accessibility id = Go", r#"class A { @AndroidFindBy(«id¦accessibility» = "«buy¦Go»") WebElement a; }"#),
        ("id = buy", "accessibility id = Go", r#"class A { @FindBy(id = "buy") WebElement a; }"#),
    ]);
}

#[test]
#[rustfmt::skip]
fn kotlin_and_groovy() {
    assert_forms("ShopTest.kt", &[
        ("#buy", "#go", "object Ids {\n  const val BUY = \"«buy¦go»\"\n}\nval a = By.id(Ids.BUY)\n"),
        ("#buy", "#go", "fun css(it: String) = By.cssSelector(it)\nval a = css(\"#«buy¦go»\")\n"),
        (OLD_ROW, NEW_ROW, "fun row(n: String) = By.cssSelector(\"#bar «b[x¦i[y»='$n']\")\n"),
        ("#buy", "#go", "class P {\n  @FindBy(id = \"«buy¦go»\")\n  lateinit var a: WebElement\n}\n"),
        ("#buy", "#go", "val a = `$`(\"#«buy¦go»\")\n"),
    ]);
    assert_forms("ShopSpec.groovy", &[
        ("#buy", ".go", "driver.findElement(By.«id¦cssSelector»('«buy¦.go»')).click()\n"),
        ("#buy", "#go", "def press(id) { find(By.id(id)) }\npress('«buy¦go»')\n"),
        (OLD_ROW, NEW_ROW, "By.cssSelector(\"#bar «b[x¦i[y»='${n}']\")\n"),
        ("#buy", "#go", "class P extends Page { static content = { buy { $('#«buy¦go»') } } }\n"),
    ]);
}

#[test]
#[rustfmt::skip]
fn c_sharp() {
    assert_forms("ShopTests.cs", &[
        (r"#buy\-now", ".go", r#"class A { By a = By.«Id¦CssSelector»("«buy-now¦.go»"); }"#),
        (r#"a[x="1"]"#, r#"b[x="2"]"#, r#"class A { By a => By.CssSelector(@"«a[x=""1¦b[x=""2»""]"); }"#),
        (OLD_ROW, NEW_ROW, r##"class A { By Row(string n) => By.CssSelector($"#bar «b[x¦i[y»='{n}']"); }"##),
        ("#buy", "#go", r#"class A { [FindsBy(How = How.Id, Using = "«buy¦go»")] IWebElement a; }"#),
        ("#buy", "#go", r#"class A { const string B = "«buy¦go»"; void Press(string id) { Find(By.Id(id)); } [Test] void T() { Press(B); } }"#),
    ]);
}

#[test]
#[rustfmt::skip]
fn ruby() {
    assert_forms("shop_spec.rb", &[
        ("#buy", ".go", "driver.find_element(«id¦css»: '«buy¦.go»')\n"),
        ("#buy", ".go", "driver.find_element(:«id¦css», '«buy¦.go»')\n"),
        ("#buy", "#go", "BUY = '«buy¦go»'.freeze\ndef press(id)\n  @d.find_element(id: id).click\nend\npress BUY\n"),
        (OLD_ROW, NEW_ROW, "find_element(css: \"#bar «b[x¦i[y»='#{n}']\")\n"),
        ("#buy", "#go", "it 'buys' do\n  find('#«buy¦go»').click\nend\n"),
    ]);
}

#[test]
#[rustfmt::skip]
fn robot() {
    let town = "//*[(@id='town' or @name='town')]";
    assert_forms("shop.robot", &[
        (ID, "#go", "*** Test Cases ***\nT\n    Click Button    id:«buy¦go»  # id:buy"),
        (ID, "#go", "*** Test Cases ***\nT\n    Click Button    locator=id:«buy¦go»"),
        ("a.b", r"a\:c", "*** Variables ***\r\n${BUY}\tcss = a«.b¦\\\\:c»\r\n"),
        (r#"[name="q"]"#, "p  a[x='${y}']", "*** Test Cases ***\n| T |\n| | Get Text | «name=q¦css=p\\x20 a[x='\\${y}']» |"),
        (".b", ".c", "*** Keywords ***\nK\n  Click Element  id:a >> class:«b¦c»"),
        ("#buy", "//a[.='Go']", "*** Keywords ***\nK\n  Get Text  «css:#buy¦xpath://a[.='Go']»"),
        ("//a[.='Go']", "#buy", "*** Keywords ***\nK\n  Get Text  «//a[.='Go']¦css:#buy»"),
        (town, "#city", "*** Keywords ***\nK\n  Input Text  «town¦id:city»  town"),
        (ID, "#go", "*** Variables ***\n${BUY}  «buy¦go»\n*** Test Cases ***\nT\n  Click Element  id:${buy}"),
        (OLD_ROW, NEW_ROW, "*** Keywords ***\nPick Row\n  [Arguments]  ${name}\n  Click Element  css:#bar «b[x¦i[y»='${name}']\n*** Test Cases ***\nT\n  Pick Row  Ann"),
    ]);
}

#[test]
#[rustfmt::skip]
fn data_files() {
    for files in [
        [("ui.json", r##"{"cart": {"buy": "#«buy¦go»"}, "help": {"anchor": "#buy"}}"##), ("test_a.py", "UI = json.load(open('ui.json'))\nfind(By.CSS_SELECTOR, UI['cart']['buy'])")],
        [("ui.json", "\u{feff}{\"buy\": \"#«buy¦go»\"}"), ("a.test.js", "import ui from './ui.json'\nBy.css(ui.buy)")],
        [("ui.yaml", "cart:\r\n  buy: '#«buy¦go»'  # the button\r\n"), ("test_a.py", "UI = load('ui.yaml')\ndef by(name): return By.CSS_SELECTOR, UI['cart'][name]\nby('buy')")],
        [("tests/ui.yml", "buy: \"#«buy¦go»\"\n"), ("tests/a_spec.rb", "press(UI[name])\n")],
        [("ui.properties", "# ids\r\ncart.buy = «buy¦go»\r\nword=buy\r\n"), ("ATest.java", "class A { String f = \"ui.properties\"; By a = By.id(ui.getProperty(\"cart.buy\")); }")],
    ] {
        fix(&project_healing("#buy", "#go"), &files).unwrap_or_else(|failure| panic!("{failure}"));
    }
}

#[test]
fn a_latin_1_file_keeps_its_bytes_and_gets_only_ascii() {
    let project = project_healing("//a[.='Grün']", "//b[.='Grün €']");
    let source = |path: &[u8]| [b"/* caf\xe9 */ class A { By a = By.xpath(\"", path, b"\"); }\r\n"].concat();
    project.write("ATest.java", source(b"//a[.='Gr\xfcn']"));
    project.locum(&["fix", "--write"]).success();
    assert_eq!(project.files("ATest.java").into_values().next(), Some(source(b"//b[.='Gr\xfcn \\u20ac']")));
}
