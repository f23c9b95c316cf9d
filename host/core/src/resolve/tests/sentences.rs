//! Sentences that no reading of the grammar fits, and that are weighed whole.

use kashsearch_page::fixture;

use super::{buttons, check};
use crate::intent::{Action, Batch, Values};

const SITE: &str = r#"<title>Acme</title>
    <header><nav><ul><li><a id=home href=/>Home</a><li><a id=jobs href=/careers>Careers</a>
    <li><a id=prices href=/pricing>Pricing</a><li><a id=in href=/login>Log in</a><li><a id=up href=/join>Sign up</a></ul></nav></header>
    <main><h1>Harbour Clinic</h1>
    <p><a id=phone href="tel:+15550100">555 010 0000</a></p><p><a id=way href=/map>Get Directions</a></p>
    <p><button id=print>Print</button></p><p><button id=reset>Clear existing filters</button></p>
    <p><a id=forms href=/forms>Templates and Forms</a></p><p><a id=keys href=/keys>Keyboard shortcuts</a></p></main>"#;

#[test]
fn a_wish_a_question_or_a_description_is_a_request() {
    check(
        SITE,
        "I'm looking for templates and forms => forms
        I want a printout of this page => print
        I already have an account, let me sign in => in
        Where do they list their vacancies? => jobs
        How do I get there? => way
        the Pricing link in the header => prices
        keyboard shortcuts, please => keys",
    );
}

#[test]
fn a_goal_reaches_a_control_in_other_words() {
    check(
        SITE,
        "Call this clinic => phone
        Reset all the filters => reset
        Log me in => in
        Create a free account => up
        See what the plans cost => prices
        Check the keyboard shortcuts => keys",
    );
}

#[test]
fn what_asks_for_nothing_is_told_the_verbs() {
    check(
        &format!("{SITE}{}", buttons("Save|Save changes")),
        "frobnicate Print => is no verb
        hovr Pricing => is no verb
        Is the Print button visible? => is no verb
        Does Pricing work => is no verb
        The Print button is disabled => is no verb
        I don't want to print this page => is no verb
        Never mind the Careers link => is no verb
        Where is the Save button? => is no verb
        What does Save changes do? => is no verb
        I need the annual report => is no verb
        It would be nice to hover over Pricing => is no verb",
    );
}

const NOTICES: &str = "<h1>Notices</h1><table><tr><th>Number<th>Title<th>File
    <tr><td><a id=n1 href=/1>4011</a><td>Janitorial services<td><a id=f1 href=/1.pdf>Download</a>
    <tr><td><a id=n2 href=/2>4012</a><td>Court interpreters<td><a id=f2 href=/2.pdf>Download</a>
    <tr><td><a id=n3 href=/3>4013</a><td>Debt collection<td><a id=f3 href=/3.pdf>Download</a></table>";

#[test]
fn the_words_of_a_record_single_out_its_control() {
    check(
        NOTICES,
        "I need to download the one on debt collection => f3
        Which notice covers court interpreters? Click its number. => n2
        I need to download the one on snow removal => none
        I need notice 4014 => is no verb
        I need the download => tie",
    );
}

#[test]
fn a_word_that_makes_the_label_another_is_never_left_over() {
    check(
        "<p><a id=south href=/s>South entrance</a></p><p><a href=/c>Circular 3/2023</a></p><p><a href=/u>Unsubscribe</a></p>
        <p><a href=/x>Export settings</a></p><p><a href=/b>Blue shirt</a></p><p><a href=/j>Sign up</a></p>",
        "I'm looking for the south entrance => south
        I'm looking for the north entrance => is no verb
        I need Circular 1/2023 => is no verb
        I need the import settings => is no verb
        I'm after the red shirt => is no verb
        I already have an account, let me sign in => is no verb
        Take me to where I can subscribe => none",
    );
}

#[test]
fn what_cannot_be_taken_back_is_never_inferred() {
    check(
        &buttons("Delete account|Pay now|Continue and pay|Send to all"),
        "I've had enough and want my account deleted => is no verb
        I'm ready to continue => is no verb
        the account button => is no verb
        Time to send it to Ada => is no verb
        I'm ready to pay => Pay now",
    );
}

#[test]
fn a_verb_is_done_or_nothing_is() {
    check(
        "<ul><li><a id=ada href=/ada>Ada</a> Nice work <button id=save>Save comment</button>
        <li><a href=/grace>Grace</a> I agree <button>Save comment</button></ul>",
        "Like Ada's comment => none
        I'd love to bookmark what Ada wrote => is no verb
        I need to bookmark Ada's comment => save
        I'm looking for the comments that I saved => is no verb",
    );
}

#[test]
fn being_on_screen_does_not_part_twins() {
    check(
        r#"<p><a id=near href=/a>Market Watch</a></p><p><a href=/b data-box="0,3000,100,20">Market Watch</a></p>"#,
        "Launch the Market Watch => tie
        I need Market Watch => tie
        I need Market Watch, at the top => near",
    );
}

#[test]
fn a_colour_is_checked() {
    check(
        r#"<p><button id=go data-paint="198754,ffffff">Go</button> <button id=halt data-paint="dc3545,ffffff">Halt</button>
        <button id=wait data-paint="eeeeee,000000">Wait</button></p>
        <div data-paint="0d2a6e,ffffff"><a id=barred href=/1 data-paint=",ffffff">Help</a></div>
        <p><a href=/2 data-paint=",000000">Help</a></p>"#,
        "click the green button => go
        Press the red button => halt
        click the purple button => tie
        click Help in the navy bar => barred",
    );
}

#[test]
fn a_value_may_come_before_its_verb() {
    check(
        "<p><label>Name <input id=name></label></p><p><label>ZIP code <input id=zip></label></p>",
        "My postal code is 02601, fill it in => zip <02601>
        My name is Ada Lovelace; type it into the form. => name <Ada Lovelace>
        My shoe size is 38, fill it in => step 1 is not understood; write it like: fill Email with a@b.test",
    );
}

#[test]
fn only_a_page_in_another_language_may_lack_an_english_name() {
    let decree =
        |language: &str, noun: &str| format!("<html lang={language}><p><a id=it href=/1>{noun} 813/2023</a></p>");
    check(&decree("es", "Real Decreto"), "I need Royal Decree 813/2023 => it");
    check(&decree("en", "Purchase Order"), "I need Royal Decree 813/2023 => is no verb");
}

#[test]
fn a_later_or_optional_step_is_not_inferred() {
    check(
        SITE,
        "Reset all the filters => reset
        click Home, then reset all the filters => home none
        Reset all the filters if present => none",
    );
}

#[test]
fn a_goal_presses_no_button_that_does_something_else() {
    check(
        &buttons("Place order|Keep project|Save draft|Export CSV|Create backup|Delete account|Follow topic|Restart"),
        "show me my order => none
        Where is my order? => is no verb
        show me the project => none
        open the saved draft => none
        export the audit log => none
        create a backup policy => none
        delete my account picture => none
        Stop following this topic => is no verb
        restart nginx => is no verb
        order later => none
        The backup has been created => is no verb
        I want to follow this topic => Follow topic",
    );
}

#[test]
fn a_wish_never_toggles_a_box() {
    let page = "<p><label><input id=mail type=checkbox checked> Email alerts</label></p>";
    check(page, "I want email alerts => is no verb\nThe Email alerts box, click it => mail");
    let mut batch = Batch::parse("I want to get email alerts", &Values::default()).unwrap();
    let step = batch.next_step(&fixture::page(page)).unwrap();
    assert!(matches!(step.action, Action::Check { on: true, .. }), "{step:?}");
}

#[test]
fn a_direction_is_not_taken_for_its_reverse() {
    check(
        "<p><button>Price low to high</button></p><p><a href=/m>Migrating from v2 to v3</a></p>
        <p><button>Switch to dark mode</button></p>",
        "click price high to low => none
        Sort by price high to low => none
        Migrate from v3 to v2 => is no verb
        Switch to light mode => none",
    );
}

#[test]
fn a_field_is_not_taken_from_another_group() {
    check(
        "<fieldset><legend>Billing</legend><label>Postal code <input id=billing></label></fieldset>
        <fieldset><legend>Shipping</legend><label>City <input id=city></label></fieldset>",
        "put 75001 in the billing zip => billing <75001>
        put 75001 in the shipping zip => none <75001>
        Fill in the postal code 75001 => billing <75001>
        Where it says City, type Lyon => city <Lyon>",
    );
}

#[test]
fn text_is_meant_only_in_a_list_that_has_no_controls() {
    let entry = |id, text| format!("<li><span id={id}>{text}</span></li>");
    let list = entry("spam", "Protection from Spam Rules") + &entry("tolls", "Toll Road Rules");
    check(&format!("<ul>{list}</ul>"), "Pull up the rules on spam protection => spam");
}

#[test]
fn prose_that_asks_for_two_things_gets_neither() {
    check(
        &format!("{SITE}<label>Name <input></label>"),
        "I need the Pricing page and then Careers => is no verb
        I need to print this and open Careers => print jobs
        My name is Ada, type it into Name and click Print => is no verb
        Hmm the forms look useful and open Careers => is no verb",
    );
}

#[test]
fn what_is_hidden_is_not_replaced_by_its_like() {
    check("<button hidden>Export</button><p><a href=/s>Export settings</a></p>", "click the Export button => hidden");
}

#[test]
fn a_title_does_not_stand_in_for_the_control_beside_it() {
    let row = |name| {
        let buttons = format!("<button id=logs-{name}>View logs</button><button id=start-{name}>Start</button>");
        format!("<tr><td><a id={name} href=/{name}>{name}-worker</a><td>{buttons}")
    };
    check(
        &format!("<table>{}</table>", ["staging", "live"].map(row).concat()),
        "Show me the logs for live-worker => logs-live
        Start the staging worker => start-staging
        Show me the staging worker => staging",
    );
}

#[test]
fn checking_is_looking_where_there_is_no_box() {
    let action = |html: &str| {
        let mut batch = Batch::parse("Check the events calendar", &Values::default()).unwrap();
        batch.next_step(&fixture::page(html)).unwrap().action.verb()
    };
    assert_eq!(action("<a href=/e>Events calendar</a>"), "click");
    assert_eq!(action("<a href=/e>Events calendar</a><label><input type=checkbox> Events calendar</label>"), "check");
}

#[test]
fn a_field_may_be_named_straight_before_its_value() {
    check(
        "<p><label>Password <input id=pass></label></p><p><label>Search by zip code <input id=zip></label></p>
        <p><label>Meeting notes <textarea></textarea></label></p>",
        "Enter zip code 93003 => zip <93003>
        type password Hunter2 => pass <Hunter2>
        type password reset => <password reset>
        type order number 1042 => <order number 1042>
        type meeting Ada => <meeting Ada>",
    );
}

#[test]
fn a_gesture_in_another_language_may_have_a_capital() {
    check(
        "<p><a id=stats href=/s>Statistik</a></p><p><a id=press href=/p>Γραφείο Τύπου</a></p>
        <p><a id=open href=/t>Trasparenza</a></p>",
        "Öffne den Bereich Statistik => stats
        Άνοιξε το μενού Γραφείο Τύπου => press
        Vai alla sezione Trasparenza => open
        Öffne den Bereich Karriere => is no verb",
    );
}

#[test]
fn a_month_is_known_in_other_languages() {
    check(
        "<html lang=es><p><a id=june href=/1>Resolución de 8 de junio</a></p><p><a id=july href=/2>Resolución de 8 de julio</a></p>",
        "I need the resolution of 8 July => july
        I need the resolution of 8 June => june
        I need the resolution of 8 January => is no verb",
    );
}

#[test]
fn one_signs_in_or_up_on_the_page_of_the_object() {
    check(
        "<p><a id=portal href=/p>Member Portal</a></p><p><a id=news href=/n>Newsletter</a></p>",
        "Log into the member portal => portal
        I want to sign up for the newsletter => news
        Log into the staff portal => none
        Log out of the member portal => none
        I want to print the newsletter => none",
    );
}

#[test]
fn a_purpose_is_no_part_of_the_label() {
    check(
        "<div class=cookie-notice><p>We use cookies.</p><button id=yes>Accept</button></div>",
        "Agree to the cookie notice so it goes away => yes
        Agree to the loan so it goes through => none",
    );
}

#[test]
fn a_word_counts_once_for_its_topic() {
    check(
        "<p><a href=/c>Calendar</a></p><p><a id=both href=/e>Events Calendar</a></p>",
        "I need the events calendar => both",
    );
}

#[test]
fn a_numbered_item_is_counted_in_rows() {
    check(
        "<ol><li>Repealed<li><a id=two href=/2>Tolls</a><li><a id=three href=/3>Permits</a><li><a href=/4>Fines</a></ol>",
        "I need the link in item 3 of the list => three
        I need the link in item 2 of the list => two
        I need the link in item 1 of the list => is no verb",
    );
}

#[test]
fn a_channel_needs_no_capital() {
    check(
        "<p><button>Share</button> <a id=toot href=/m>Mastodon</a></p>",
        "share it on mastodon => toot
        share it on Bluesky => none",
    );
}

#[test]
fn this_points_to_the_screen_and_not_to_where_its_noun_is() {
    check(
        r#"<h1>Welder</h1><p><button id=top>Apply</button></p>
        <ul><li data-box="0,3000,400,20"><span data-box="0,3000,100,20">Job</span>
        <button data-box="120,3000,60,20">Apply</button></ul>"#,
        "Apply for this job => top",
    );
}

#[test]
fn a_label_of_small_words_is_about_what_it_stands_with() {
    check(
        "<p>Offices: Bern, Basel <a id=all href=/o>View all</a></p><h2>News</h2><p><a href=/n>Spring fair</a></p>",
        "I want to view all the offices => all
        I want to view all the invoices => none",
    );
}

#[test]
fn a_question_presses_nothing_however_it_begins() {
    check(
        &buttons("Approve|Start free trial|Cancel plan"),
        "who can approve => is no verb
        When does the free trial start? => is no verb
        When can I cancel the plan? => is no verb
        How can I cancel my plan => is no verb
        Can I start the free trial? => Start free trial
        Managers can click Approve => Approve",
    );
}

#[test]
fn a_button_that_reaches_further_has_to_be_asked_to() {
    check(
        &buttons("Sign out of all devices"),
        "log me out => none
        log me out of all my devices => Sign out of all devices",
    );
}

#[test]
fn a_card_of_one_list_has_no_button_in_another() {
    check(
        r#"<main><article><h3 data-box="0,0,200,20">Soup</h3><p>Hot</p><button>Add</button></article>
        <article><h3>Salad</h3><p>Cold</p><button>Add</button></article></main>
        <ul><li>Bread <button id=bread data-box="600,0,80,20">Remove</button><li>Tea <button>Remove</button></ul>"#,
        "Remove the soup from my basket => none
        click Remove for Soup => none
        click Remove for Bread => bread",
    );
}
