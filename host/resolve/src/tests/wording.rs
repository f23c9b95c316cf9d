//! Instructions as help articles word them, and the wrong clicks that such wording must not allow.

use super::{buttons, check};

#[test]
fn a_verb_and_a_label_may_be_dressed_as_a_sentence() {
    check(
        "<h2>Billing</h2><button id=bill>Edit</button><h2>Profile</h2><button>Edit</button><p><button id=next>Next</button>
        <p><label>City <input id=city></label><p><span id=terms>Terms apply</span>",
        r#"Under Billing, click Edit. => bill
        Please click the button labelled "Next". => next
        To continue, click Next. => next
        Click the Next button to go on. => next
        Find Billing and click Edit => bill
        Where it says City, type Lyon. => city <Lyon>
        Click the Terms apply text. => terms
        Select the Next button => next"#,
    );
}

#[test]
fn a_sentence_that_names_no_label_presses_nothing() {
    check(
        &buttons("Pay now|Print|Make public|Reply|Delete"),
        "open the invoice => none
        I would like to print this page => unparsed
        Make this private => unparsed
        click the red button => none
        click Reply to all => none
        To remove Grace, click Delete => unparsed
        click the Delete button to remove Grace => none
        don't click Delete => unparsed
        If the total is under $100, click Delete => unparsed",
    );
}

#[test]
fn a_step_may_be_a_label_itself() {
    check(
        &format!(
            "<p>Total</p>{}",
            buttons("Sign out|Accept all cookies|Archive this old project|Check out|Enable alerts")
        ),
        "log out => Sign out
        accept all cookies => Accept all cookies
        Archive this old project => Archive this old project
        Archive this old => unparsed
        check out => Check out
        enable alerts => Enable alerts
        Total => unparsed",
    );
}

#[test]
fn a_dialog_is_closed_by_its_own_control() {
    let dialog = |content: &str| format!("<button>Close</button><dialog open><h2>Settings</h2>{content}</dialog>");
    check(&dialog("<button>Close account</button><button id=x>×</button>"), "close the dialog => x");
    check(&dialog("<button id=x class=btn-close aria-label=Schließen></button>"), "close the Settings dialog => x");
    check(&dialog("<button>Close account</button><ul><li>Ada <button>×</button></ul>"), "close the dialog => none");
    check(&buttons("Close"), "close the dialog => none");
}

#[test]
fn words_that_tell_things_apart_are_never_dropped() {
    check(
        &format!(
            "<h2>Shipping</h2>{}<ul><li><a href=/a>Add address</a><li><a href=/b>Blue shirt</a><li><a href=/c>Add</a></ul>
            <footer>Fine print</footer>",
            buttons("Edit|Save|Cancel|Copy")
        ),
        "click the Save draft button => none
        click the other Save => none
        click Edit in the Billing section => none
        click Edit in the footer => none
        click Edit in the dialog => none
        click Cancel plan => none
        click Add card => none
        click Add row => none
        click Copy link => none
        click the red shirt link => none
        click Link => none",
    );
}

#[test]
fn text_that_mentions_a_label_is_not_it() {
    check(
        "<h2>Confirm your order</h2><p>Please <b>confirm</b> that all is as it should be.</p>",
        "click Confirm => none",
    );
}

#[test]
fn a_card_may_be_one_link() {
    check(
        "<a id=north href=/n style=display:block><h3>North Clinic</h3><span>More information</span></a>
        <a id=south href=/s style=display:block><h3>South Clinic</h3><span>More information</span></a>",
        "Click More information under North Clinic. => north
        Click More information for East Clinic => none",
    );
    check(
        "<div><h3 data-box=10,10,200,20>North Clinic</h3><a id=north href=/n data-box=0,0,300,100></a></div>",
        "Open North Clinic => north",
    );
}

#[test]
fn counting_needs_one_list() {
    check(
        "<h2><a href=/l>Library</a></h2><ul><li><a id=best href=/b>Best</a><li><a href=/s>Standards</a></ul>
        <h2>More</h2><ul><li><a href=/t>Topics</a><li><a id=2 href=/2>2</a></ul><div id=order>Place order</div>",
        "Click the first link under the Library heading => best
        click the first link in the list => none
        click the Place order button => order
        click the More button => none",
    );
}

#[test]
fn an_item_leads_to_its_link() {
    check(
        "<nav><ul><li><a href=/>Home</a></ul></nav><ol><li><h3><a id=1 href=/1>Otters</a></h3><button>Hide</button>
        <li><h3><a id=2 href=/2>Seals</a></h3><button>Hide</button></ol>",
        "open the first result => 1
        click result 2 => 2",
    );
}

#[test]
fn a_verb_carries_over_to_the_next_field() {
    check(
        "<p><label>User <input id=u></label></p><p><label>Password <input id=p></label></p>
        <p><label><input id=w type=checkbox>Wi-Fi</label></p><p><label><input id=k type=checkbox>Parking</label></p>
        <p><label><input id=t type=checkbox>Wi-Fi and Parking deal</label></p>",
        "fill User with ada and Password with x => u <ada> p <x>
        fill User with ada, Password with x, check Parking => u <ada> p <x> k
        type ada into User and x into Password => u <ada> p <x>
        fill User with tea and toast with jam => u <tea and toast with jam>
        check Parking and Wi-Fi => k w
        check Wi-Fi and Parking deal => t
        set Parking to on => k <on>",
    );
}

#[test]
fn a_click_prefers_the_button_to_the_field() {
    check(
        "<input id=q placeholder=Search><button id=b>Search</button>",
        "click Search => b
        click the Search field => q
        click the button right next to the search box => b
        search for otters => q <otters>",
    );
}
