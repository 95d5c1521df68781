//! What the locator asserts must hold, so that no wait ends early.

use locum_strategies::decision::Rule;

use crate::page::{HEALED, check, check_waits};

#[test]
fn a_condition_that_is_not_yet_met_is_not_healed() {
    check_waits(&[
        (
            "#pay.ready",
            "<button it='' id='pay' class='btn ready'>Pay</button>",
            "<button id='pay' class='btn'>Pay</button>",
            Rule::Alive,
        ),
        (
            "#pay.go",
            "<button it='' id='pay' class='go'>Pay</button>",
            "<button id='pay' class='wait'>Pay</button>",
            Rule::Alive,
        ),
        (
            ".tab.active",
            "<a it='' class='tab active'>A</a><a class='tab'>B</a>",
            "<a class='tab'>A</a><a class='tab'>B</a>",
            Rule::Alive,
        ),
        (
            "#terms:checked",
            "<input it='' id='terms' type='checkbox' checked=''/>",
            "<input id='terms' type='checkbox'/>",
            Rule::Claim,
        ),
        (
            "button:not([disabled])",
            "<button it=''>Pay</button>",
            "<button disabled=''>Pay</button>",
            Rule::Claim,
        ),
        (
            "[aria-expanded=true]",
            "<button it='' aria-expanded='true'>Menu</button>",
            "<button aria-expanded='false'>Menu</button>",
            Rule::Claim,
        ),
        (
            "[data-phase=done]",
            "<p it='' data-phase='done'>Import</p>",
            "<p data-phase='queued'>Import</p>",
            Rule::Claim,
        ),
        (
            ".loaded button",
            "<div class='loaded'><button it=''>Go</button></div>",
            "<div><button>Go</button></div>",
            Rule::Alive,
        ),
        ("//p[text()='3 items']", "<p it=''>3 items</p>", "<p>2 items</p>", Rule::Claim),
        ("//p[contains(., 'Saved')]", "<p it='' id='s'>Saved</p>", "<p id='s'>Saving</p>", Rule::Claim),
        (
            "li:nth-child(3) a",
            "<ul><li>A</li><li>B</li><li>C <a it=''>Open</a></li></ul>",
            "<ul><li>A</li><li>C <a>Open</a></li></ul>",
            Rule::Order,
        ),
        (
            "#cart button",
            "<div id='cart'><button it=''>Go</button></div>",
            "<div id='cart'></div><div><button>Go</button></div>",
            Rule::Order,
        ),
    ]);
}

#[test]
fn a_renamed_key_heals_while_its_condition_holds() {
    check(&[
        (
            "#pay.ready",
            "<button it='' id='pay' class='ready'>Pay</button>",
            "<button it='' id='buy' class='ready'>Pay</button>",
            HEALED,
        ),
        (
            "#terms:checked",
            "<label>Agree <input it='' id='terms' type='checkbox' checked=''/></label>",
            "<label>Agree <input it='' type='checkbox' checked=''/></label>",
            HEALED,
        ),
        ("//button[text()='Pay']", "<button it=''>Pay</button>", "<a it='' href='/pay'>Pay</a>", HEALED),
        (
            "#cart button",
            "<div id='cart'><button it=''>Go</button></div>",
            "<div id='basket'><button it=''>Go</button></div>",
            HEALED,
        ),
        (
            ".buy-button",
            "<button it='' class='btn buy-button'>Buy</button>",
            "<button it='' class='btn cta'>Buy</button>",
            HEALED,
        ),
        (
            "input[name=user]",
            "<label>User <input it='' name='user'/></label>",
            "<label>User <input it='' name='login'/></label>",
            HEALED,
        ),
        (
            "form.login button.primary",
            "<form class='login'><button it='' class='primary'>Go</button></form>",
            "<form class='auth'><button it='' class='main'>Go</button></form>",
            HEALED,
        ),
    ]);
}
