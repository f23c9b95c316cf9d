//! Instructions as help articles word them, and the wrong clicks that such leniency must not allow.

use super::{buttons, check};

#[test]
fn words_that_only_describe_are_dropped() {
    check(
        "<div><a id=call href=tel:5550100>555-010-0100</a></div><div><a id=job href=/j>Front-End Engineer, Tools</a></div>
        <div><button id=en>English</button></div><div><button id=ok>Accept</button></div>",
        r#"Tap the phone number => call
        Open the Front-End Engineer posting. => job
        Click the link that starts with "Front-End" => job
        Click the language selector (English) => en
        Select the language button that says English => en
        Click Accept to agree to cookies. => ok
        Click Accept in the green bar at the top. => ok
        Choose English, the last item in the menu => en
        Click the button between Front-End Engineer and Accept => en"#,
    );
}

#[test]
fn words_that_tell_things_apart_are_not() {
    check(
        &format!(
            "<h2>Shipping</h2>{}<ul><li><a href=/a>Add address</a><li><a href=/b>Blue shirt</a></ul><footer>Fine print</footer>",
            buttons("Edit|Save|Cancel")
        ),
        "click the Save draft button => none
        click the other Save => none
        click Edit in the billing section => none
        click Edit in the Billing section => none
        click Edit in the footer => none
        click Edit in the dialog => none
        click Cancel plan => none
        click Add card => none
        click the red shirt link => none
        click Link => none",
    );
}

#[test]
fn text_that_mentions_a_label_is_not_it() {
    check(
        "<h2>Confirm your order</h2><p>Please confirm below that all is as it should be.</p>",
        "click Confirm => none",
    );
}

#[test]
fn a_card_may_be_one_link() {
    check(
        "<a id=north href=/n style=display:block><h3>North Clinic</h3><span>More information</span></a>
        <a id=south href=/s style=display:block><h3>South Clinic</h3><span>More information</span></a>",
        "Click More information under North Clinic. => north
        Click more info for South Clinic => south
        Click More information for East Clinic => none",
    );
}

#[test]
fn a_link_may_be_stretched_over_a_card() {
    check(
        "<div><h3 data-box=10,10,200,20>North Clinic</h3><a id=north href=/n data-box=0,0,300,100></a></div>",
        "Open North Clinic => north",
    );
}

#[test]
fn looks_are_described_from_the_screen() {
    check(
        "<button id=top>Apply</button><button data-box=0,2000,60,20>Apply</button>",
        "click the black Apply button => top
        click the Apply button => tie",
    );
}

#[test]
fn counting_needs_one_list() {
    check(
        "<h2><a href=/l>Library</a></h2><ul><li><a id=best href=/b>Best</a><li><a href=/s>Standards</a></ul>
        <h2>More</h2><ul><li><a href=/t>Topics</a><li><a id=2 href=/2>2</a></ul><div id=order>Place order</div>",
        "Click the first link under the Library heading => best
        click the first link in the list => none
        click the last topic in the list => none
        go to page 2 => 2
        click the Place order button => order
        click the More button => none",
    );
}

#[test]
fn what_is_out_of_sight_is_not_guessed_at() {
    check(
        "<input placeholder=Search data-box=0,-200,100,20><a href=/m data-box=-900,0,90,20>Markets</a>
        <input id=q placeholder='Search places'><button data-box=0,5000,60,20>Go</button><button data-box=0,5100,60,20>Go</button>",
        "type x into the first search field => q <x>
        click Market => none
        click Go at the top => none",
    );
}

#[test]
fn a_role_word_is_not_looked_for_in_labels() {
    check(
        "<ul aria-label='Tag list'><li><a href=/a>A</a></ul><ul><li><a href=/b>B</a></ul><input placeholder='Search here'>
        <h2>News</h2><div style=position:fixed data-box=0,200,600,40><a href=/t>Terms</a></div>",
        "click the last link in the list => none
        click the word \"here\" => none
        click the link below News => none",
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
        set Parking to on => k",
    );
}

#[test]
fn a_click_prefers_the_button_to_the_field() {
    check(
        "<input id=q placeholder=Search><button id=b>Search</button>",
        "click Search => b
        click the Search field => q
        click the button right next to the search box => b",
    );
}

#[test]
fn a_short_name_is_never_stretched_to_another_row() {
    check(
        "<ul><li>Ann<li>Ann Lee <button id=lee>Remove</button><li>Lena <button>Remove</button><li>Robert <button>Remove</button></ul>",
        "click Remove for Ann => none
        click Remove next to Lee => lee
        click Remove for Lina => none
        click Remove for Rob => none",
    );
}

#[test]
fn a_colour_picks_none_of_a_row_of_icons() {
    let icon = |id, x| format!("<a id={id} href=/{id} aria-label={id} data-box={x},0,20,20></a>");
    let page = |icons: &str| format!("<p><span data-box=0,0,80,20>Follow us</span>{icons}</p>");
    check(&page(&icon("one", 90)), "click the pink icon next to Follow us => one");
    check(&page(&(icon("one", 90) + &icon("two", 120))), "click the pink icon next to Follow us => none");
}

#[test]
fn a_heading_is_no_first_card() {
    check(
        "<h1>Find a Location</h1><ul><li><h3><a href=/n>North</a></h3>Open<li><h3><a href=/s>South</a></h3>Shut</ul>",
        "click the title of the first location card => none",
    );
}
