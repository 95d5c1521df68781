use proptest::prelude::*;

use super::Language::{Java, JavaScript, Python, Robot, Rust};
use super::*;

fn search(code: &str, language: Language, sent: &Locator) -> Vec<Rc<Site>> {
    let wanted = Wanted::from([(&*sent.value, BTreeSet::from([sent]))]);
    let mut sources = Sources::default();
    sources.add("tests/shop".into(), PathBuf::new(), code.into(), language, &wanted);
    sources.of(sent).into_iter().cloned().collect()
}

/// The code after a fix. The client must then send what the rewrite said it would.
fn fixed(code: &str, language: Language, sent: &Locator, suggestion: &Locator) -> Result<String, String> {
    let sites = search(code, language, sent);
    assert_eq!(sites.len(), 1, "{code}");
    let rewrite = sites[0].rewrite(&[(sent, suggestion)])?;
    let mut code = code.to_owned();
    rewrite.edits.into_iter().rev().for_each(|(span, text)| code.replace_range(span, &text));
    assert_eq!(search(&code, language, &rewrite.wires[0]).len(), 1, "{code}");
    assert!(successors(suggestion).any(|wire| wire == rewrite.wires[0]), "{code}");
    Ok(code)
}

#[test]
fn each_form_is_found_from_what_its_client_sends_and_is_rewritten() {
    #[rustfmt::skip]
    let cases = [
        (Rust, r#"By::Id("buy")"#, r#"[id="buy"]"#, "#go-on", r#"By::Id("go-on")"#),
        (Rust, r#"By::Name("q")"#, r#"[name="q"]"#, r#"input[name="s"]"#, r##"By::Css(r#"input[name="s"]"#)"##),
        (Rust, "By::ClassName(\n  \"buy\",\n)", ".buy", "#go", "By::Css(\n  \"#go\",\n)"),
        (Rust, r#"By::Testid("a")"#, r#"[data-testid="a"]"#, r#"[data-testid="b"]"#, r#"By::Testid("b")"#),
        (Rust, r##"('"', By::Css(r#"a[x="1"]"#))"##, r#"a[x="1"]"#, "#go", r##"('"', By::Css("#go"))"##),
        (Rust, r#"#[by(wait(timeout_ms = 1), tag = "h1")] a: &'a T"#, "h1", "h2", r#"#[by(wait(timeout_ms = 1), css = "h2")] a: &'a T"#),
        (Python, "BUY = By.ID, 'buy'\nx = 1", r#"[id="buy"]"#, "#go", "BUY = By.ID, 'go'\nx = 1"),
        (Python, r#"f(by=By.NAME, value="q")"#, r#"[name="q"]"#, r#"[x="1"]"#, r#"f(by=By.CSS_SELECTOR, value='[x="1"]')"#),
        (Python, r#"d.find_element("id", "buy")"#, r#"[id="buy"]"#, ".go", r#"d.find_element("css selector", ".go")"#),
        (Python, r"(By.CSS_SELECTOR, r'#a\:b')", r"#a\:b", r"#a\:c", r"(By.CSS_SELECTOR, r'#a\:c')"),
        (Python, "(By.CLASS_NAME, 'p-tab')", ".p-tab", ".lm-tab", "(By.CLASS_NAME, 'lm-tab')"),
        (Python, "(By.CLASS_NAME, 'tab')", ".tab", ".bar .tab", "(By.CSS_SELECTOR, '.bar .tab')"),
        (Rust, r#"By::Css("a[x=\"1\"]")"#, r#"a[x="1"]"#, r#"b[x="1"]"#, r#"By::Css("b[x=\"1\"]")"#),
        (Java, r#"By.id("buy-now")"#, r"#buy\-now", "#go-on", r#"By.id("go-on")"#),
        (Java, r#"By.name("q")"#, "*[name='q']", r#"[x="1"]"#, r#"By.cssSelector("[x=\"1\"]")"#),
        (Java, r#"@FindBy(className = "2x")"#, r".\32 x", "#go", r##"@FindBy(css = "#go")"##),
        (Java, r#"@FindBy(how = How.ID, using = "a")"#, "#a", "p", r#"@FindBy(how = How.CSS, using = "p")"#),
        (JavaScript, "x = /'/; By.id('buy')", r#"*[id="buy"]"#, "#go", "x = /'/; By.id('go')"),
        (JavaScript, "await $('#buy').click()", "#buy", "#go", "await $('#go').click()"),
        (JavaScript, "await browser.$$(`li.a`)", "li.a", "li.b", "await browser.$$(`li.b`)"),
        (Robot, "    Click Button    id:buy  # id:buy", r#"[id="buy"]"#, "#go", "    Click Button    id:go  # id:buy"),
        (Robot, "${BUY}\tcss = a.b\r\n", "a.b", r"a\:c", "${BUY}\tcss = a\\\\:c\r\n"),
        (Robot, "| | Get Text | name=q |", r#"[name="q"]"#, "p  a[x='${y}']", r"| | Get Text | css=p \x20a[x='\${y}'] |"),
        (Robot, "  Click Element  id:a >> class:b", ".b", ".c", "  Click Element  id:a >> class:c"),
        (JavaScript, "By.className(`a b`)", ".a.b", "#go", "By.css(`#go`)"),
        (JavaScript, "d.findElement({ name: 'q' })", r#"*[name="q"]"#, "#go", "d.findElement({ css: '#go' })"),
    ];
    for (language, code, sent, suggestion, expected) in cases {
        assert_eq!(fixed(code, language, &Locator::css(sent), &Locator::css(suggestion)).unwrap(), expected);
    }
}

#[test]
fn appium_forms_are_rewritten_only_where_the_file_can_say_them() {
    let (id, label) = (Locator::new("id", "buy"), Locator::new("accessibility id", "Go"));
    let python = "from a import AppiumBy\n";
    for (language, code, expected) in [
        (Python, "(AppiumBy.ID, 'buy')".into(), Ok("(AppiumBy.ACCESSIBILITY_ID, 'Go')".into())),
        (Python, format!("{python}(By.ID, 'buy')"), Ok(format!("{python}(AppiumBy.ACCESSIBILITY_ID, 'Go')"))),
        (Python, "(By.ID, 'buy')".into(), Err("the file does not import AppiumBy")),
        (Java, r#"AppiumBy.id("buy")"#.into(), Ok(r#"AppiumBy.accessibilityId("Go")"#.into())),
        (Java, r#"@AndroidFindBy(id = "buy")"#.into(), Ok(r#"@AndroidFindBy(accessibility = "Go")"#.into())),
        (
            Java,
            r#"@FindBy(id = "buy")"#.into(),
            Err("a locator by accessibility id cannot be written in this form"),
        ),
    ] {
        assert_eq!(fixed(&code, language, &id, &label), expected.map_err(str::to_owned));
    }
    // thirtyfour would send this as CSS.
    assert!(fixed(r#"By::XPath("//a")"#, Rust, &Locator::xpath("//a"), &id).is_err());
}

#[test]
fn comments_strings_and_longer_expressions_are_no_locators() {
    for (language, code) in [
        (Rust, "// By::Id(\"buy\")\n/* /* */ By::Id(\"buy\") */ r#\"By::Id(\"buy\")\"#"),
        (Rust, r#"#[other(id = "buy")] By::Name("buy")"#),
        (Python, "# By.ID, 'buy'\n'''\n(By.ID, 'buy')\n'''"),
        (Python, "(By.ID, 'buy' + x), (By.ID, 'buy' 'now'), (By.ID, 'buy'\n if x else y), f('id', 'buy')"),
    ] {
        assert!(search(code, language, &Locator::css(r#"[id="buy"]"#)).is_empty(), "{code}");
    }
}

#[test]
fn a_value_in_a_variable_or_a_helper_is_located_and_never_rewritten() {
    for (language, code, sent) in [
        (Rust, "\nconst BUY: &str = \"buy\";\nBy::Id(BUY)", r#"[id="buy"]"#),
        (Python, "class P:\n  BUY = 'buy'\n  def f(self): g(By.ID, self.BUY)", r#"[id="buy"]"#),
        (JavaScript, "\nclick('#buy')", "#buy"),
    ] {
        let sent = Locator::css(sent);
        assert_eq!(search(code, language, &sent)[0].place().line, 2, "{code}");
        assert!(fixed(code, language, &sent, &Locator::css("#go")).unwrap_err().contains("other uses"));
    }
}

#[test]
fn a_locator_that_is_built_at_run_time_is_changed_in_its_fixed_part() {
    let (sent, suggestion) = (Locator::css("#bar b[x='Ann']"), Locator::css("#bar i[y='Ann']"));
    for (language, code) in [
        (Python, r##"(By.CSS_SELECTOR, f"#bar b[x='{row.name}']")"##),
        (Python, r##"f(By.CSS_SELECTOR, "#bar b[x='{}']".format(g(a, b)))"##),
        (Python, r##"f(By.CSS_SELECTOR, "#bar b[x='%(n)s']" % {"n": n})"##),
        (Python, "BAR = '#bar'\r\nGO = By.CSS_SELECTOR, BAR + \" b[x='Ann']\"\r\nx = 1"),
        (Python, "f(By.CSS_SELECTOR, (f'{BAR} '\n  \"b[x='\" + str(n) + \"']\"))"),
        (Python, "css = f\"#bar b[x='{n}']\"\nreturn d.find_element(By.CSS_SELECTOR, css)"),
        (Rust, r##"By::Css(&format!("#bar b[x='{}']", row.name()))"##),
        (Rust, r##"By::Css(format!("{BAR} b[x='{name}']").as_str())"##),
        (Java, r##"By.cssSelector(String.format("#bar b[x='%1$s']", name));"##),
        (Java, r##"By.cssSelector("#bar b[x='" + row.name() + "']");"##),
        (JavaScript, "By.css(`#bar b[x='${rows[0].name}']`)"),
    ] {
        assert_eq!(fixed(code, language, &sent, &suggestion).unwrap(), code.replace("b[x", "i[y"));
    }
}

#[test]
fn a_built_locator_changes_its_kind_and_keeps_new_text_as_text() {
    let row = Locator::css(r#"[id="row-7"]"#);
    #[rustfmt::skip]
    let cases = [
        (Python, "(By.ID, f'row-{n}')", "#line-7", "(By.ID, f'line-{n}')"),
        (Python, "(By.ID, f'row-{n}')", "[x='{a}-7']", r"(By.CSS_SELECTOR, f'[x=\'{{a}}-{n}\']')"),
        (Python, "(By.ID, 'row-%d' % n)", r#"[x="5%-7"]"#, r#"(By.CSS_SELECTOR, '[x="5%%-%d"]' % n)"#),
        (Rust, r#"By::Id(format!("row-{n}"))"#, r#"[x="r-7"]"#, r#"By::Css(format!("[x=\"r-{n}\"]"))"#),
    ];
    for (language, code, suggestion, expected) in cases {
        let site = search(code, language, &row).remove(0);
        let mut code = code.to_owned();
        let edits = site.rewrite(&[(&row, &Locator::css(suggestion))]).unwrap().edits;
        edits.into_iter().rev().for_each(|(span, text)| code.replace_range(span, &text));
        assert_eq!(code, expected);
    }
}

#[test]
fn a_built_locator_is_left_alone_where_its_fixed_part_cannot_take_the_change() {
    let built = r#"(By.XPATH, f"//bar/b[.='{n}']")"#;
    for (code, suggestion, reason) in [
        (built, "//bar/i", "does not keep its arguments"),
        (built, "//bar/b[1]", "does not keep its arguments"),
        (built, "//bar/b[.='10']", "does not keep its arguments"),
        ("BAR = '//bar'\nf(By.XPATH, BAR + \"/b[.='1']\")", "//nav/b[.='1']", "lies in a constant"),
        ("x = f\"//bar/b[.='{n}']\"\nf(By.XPATH, x)\nlog(x)", "//nav/b[.='1']", "other uses"),
        (r#"(By.XPATH, rf"//bar/b[.='{n}']")"#, "//bar[@a=\"b\"]/b[.='1']", "raw string"),
    ] {
        let refusal = fixed(code, Python, &Locator::xpath("//bar/b[.='1']"), &Locator::xpath(suggestion));
        assert!(refusal.as_ref().is_err_and(|said| said.contains(reason)), "{code}: {refusal:?}");
    }
    assert!(search(built, Python, &Locator::xpath("//bar/b[.='1']/i[.='2']")).is_empty());
}

proptest! {
    #[test]
    fn any_text_is_written_so_that_it_reads_back(value in "[\"'`#$\\\\{}u\n\r\0\u{1b}\u{202e}é😀a]{0,12}") {
        for language in [Rust, Python, Java, JavaScript] {
            let written = literal::write(&value, "''", language);
            prop_assert!(!written.contains(crate::text::is_unprintable));
            let tokens = lexer::tokens(&written, language);
            prop_assert_eq!(tokens.iter().map(lexer::Token::text).collect::<Vec<_>>(), [Some(&*value)]);
        }
    }

    #[test]
    fn no_code_is_too_broken_to_search(code in "(By\\.ID,|By::Id\\(|By\\.id\\(|format|!|\\.|self|A|[\"'`#\\\\/*(){}=,+%$rufxé\n]){0,30}") {
        for language in [Rust, Python, Java, JavaScript] {
            prop_assert!(search(&code, language, &Locator::css("absent")).is_empty());
        }
    }
}

#[test]
fn a_change_of_kind_needs_no_other_word_in_webdriverio_and_a_prefix_in_robot() {
    let (css, path) = (Locator::css("#buy"), Locator::xpath("//a[.='Go']"));
    assert_eq!(fixed("await $('#buy')", JavaScript, &css, &path).unwrap(), r#"await $("//a[.='Go']")"#);
    assert_eq!(fixed("  Get Text  css:#buy", Robot, &css, &path).unwrap(), "  Get Text  xpath://a[.='Go']");
    assert_eq!(fixed("  Get Text  //a[.='Go']", Robot, &path, &css).unwrap(), "  Get Text  css:#buy");
    assert!(fixed("jQuery(() => $('#buy').hide())", JavaScript, &css, &path).is_err());
}

#[test]
fn a_bare_word_of_robot_is_rewritten_only_where_a_keyword_takes_it_as_a_locator() {
    let (sent, new) = (Locator::xpath("//*[(@id='town' or @name='town')]"), Locator::css("#city"));
    assert_eq!(fixed("  Input Text  town  town", Robot, &sent, &new).unwrap(), "  Input Text  id:city  town");
    assert!(fixed("${TOWN}  town", Robot, &sent, &new).is_err());
    assert_eq!(search("  Get Text  town", Robot, &sent)[0].written_otherwise().as_deref(), Some("town"));
}
