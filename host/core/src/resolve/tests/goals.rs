//! Sentences that state a goal, and the wrong clicks that reading them must not allow.

use super::{buttons, check};

const ROWS: &str = "<table><tr><th>Number<th>Name<th>Actions
    <tr><td><a id=n1 href=/1>1041</a><td>Ada<td><button id=ada>Delete</button>
    <tr><td><a id=n2 href=/2>1042</a><td>Grace<td><button id=grace>Delete</button></table>";

#[test]
fn the_control_that_a_sentence_names_is_taken() {
    check(
        &buttons("Apply now|Clear Filters|MyChart|Ada|Sign in with Google|Log in"),
        "Start your application with the Apply now link. => Apply now
        Reset your search with Clear Filters. => Clear Filters
        Access your records via MyChart. => MyChart
        Sort the list by clicking Ada => Ada
        Log in using Google => Sign in with Google
        Log in using Apple => none
        Share the page with Ada => none",
    );
}

#[test]
fn a_verb_may_be_the_label() {
    check(
        &buttons("Print|Directions|Reject|New issue|Delete|Pricing"),
        "Print this page. => Print
        Get directions to the clinic. => Directions
        Reject the optional cookies => Reject
        Create a new issue => New issue
        Take a look at Pricing => Pricing
        Print Ada's invoice => none
        Delete the draft => none",
    );
}

#[test]
fn the_object_of_a_goal_is_its_record() {
    check(
        ROWS,
        "delete Grace => grace
        Delete the Ada row. => ada
        Remove Grace by clicking Delete in that row => grace
        Remove Linus by clicking Delete => none
        Locate Ada and click Delete on the same line => ada
        Click the number in the Grace row => n2",
    );
}

#[test]
fn a_goal_may_come_down_to_an_option() {
    check(
        &format!(
            "{}<fieldset><legend>Do you need visa sponsorship?</legend><label><input id=no type=radio>No</label></fieldset>
            <fieldset><legend>Can you travel?</legend><label><input type=radio>No</label></fieldset>",
            buttons("Share|LinkedIn|Size|English|Closed")
        ),
        "Share this on LinkedIn => LinkedIn
        Order the files by Size => Size
        Switch the site to English => English
        Answer No to the visa sponsorship question => no
        set Status to Closed => none <Closed>",
    );
}

#[test]
fn a_remark_before_the_verb_is_passed_over() {
    check(
        &buttons("Sign Up|Delete"),
        "No account yet? Click Sign Up. => Sign Up
        Clinicians: click Sign Up => Sign Up
        New users should click Sign Up => Sign Up
        For the full version, click Sign Up => Sign Up
        For more options, click Sign Up => Sign Up
        I need you to click Sign Up => Sign Up
        For Grace, click Delete => none",
    );
    for intent in ["Do not click Delete", "You should not click Delete", "Nobody should click Delete"] {
        assert!(
            super::outcome(&kashsearch_page::fixture::page(&buttons("Delete")), intent).contains("is no verb"),
            "{intent}"
        );
    }
}

#[test]
fn text_to_type_states_no_goal() {
    check(
        &format!("<input id=note aria-label=Note>{}", buttons("Print|Call")),
        "fill Note with Hi. Call me later => note <Hi. Call me later>
        fill Note with wait, then print the page => note <wait, then print the page>
        fill Note with \"Hi\", then print the page => note <Hi> Print",
    );
}

#[test]
fn words_that_introduce_a_value_are_not_typed() {
    check(
        "<h2>Newsletter signup</h2><p><input id=mail aria-label=Email></p><h2>Find us</h2><p><input id=zip aria-label='City or ZIP code'></p>",
        "Enter the ZIP code 02540. => zip <02540>
        In the City box, enter the city name Bern. => zip <Bern>
        City or ZIP code: type Bern => zip <Bern>
        Type Bern where it says City or ZIP code => zip <Bern>
        type the quick brown Fox into Email => mail <the quick brown Fox>
        Sign up by entering a@b.test in the Email box => mail <a@b.test>
        Put a@b.test in the newsletter email box => mail <a@b.test>",
    );
}

#[test]
fn a_search_goes_to_the_search_field() {
    check(
        "<input id=q type=search placeholder='What do you need?'><button id=places>Search Locations</button>",
        "search for hotels in Paris => q <hotels in Paris>
        Search the site for \"otters\". => q <otters>
        search locations => places",
    );
}

#[test]
fn a_way_through_menus_is_followed() {
    check(
        "<button id=file>File</button><h2>Help</h2><a id=faq href=/faq>Questions</a>",
        "open File > Export => file none
        Help > Questions => faq",
    );
}

#[test]
fn a_description_is_reduced_to_its_gist() {
    check(
        "<p><a id=may href=/1>Notice No: 36465, 17 May 2013</a></p><p><a href=/2>Notice No: 36677, 18 July 2013</a></p>
        <p><a id=john href=/3>John C Callahan, MD</a></p>",
        "Open the notice dated 17 May 2013. => may
        Open Dr. Callahan's profile. => john
        Open the notice dated 18 May 2013. => none
        click the delete button for Callahan => none",
    );
}

#[test]
fn a_gist_keeps_the_words_that_tell_commands_apart() {
    check(
        "<p><a href=/u>Sign up</a></p><p><a href=/t>Transfer from Savings</a></p><button>Delete account</button>",
        "click the sign in link => none
        go to the Sign in page => none
        click Transfer to Savings => none
        click the Transfer to Savings link => none
        click the Delete article button => none",
    );
}

#[test]
fn an_arrow_belongs_to_its_label() {
    check(
        "<button id=account data-box=0,0,80,20>Account</button><button aria-label=Cart data-box=600,0,20,20></button>
        <a href=/h data-box=0,100,80,20>Help</a><button id=more aria-label=Open data-box=90,100,20,20></button>",
        "click the arrow next to Account => account
        click the down arrow beside Help => more
        click the right arrow => none",
    );
}

#[test]
fn the_entries_of_a_menu_are_counted_without_its_title() {
    check(
        "<footer><ul><li><a href=/u>Useful Pages</a><ul><li><a id=laws href=/l>Laws</a><li><a id=apps href=/a>Apps</a></ul></ul></footer>",
        "click the last item in Useful Pages => apps
        pick the first entry under Useful Pages => laws",
    );
}

#[test]
fn a_count_is_checked() {
    check(
        "<button id=1>Join</button><button id=2>Join</button><button id=3>Join</button>",
        "click the middle one of the three Join buttons => 2
        click the last of the two Join buttons => none",
    );
}

#[test]
fn a_card_is_found_by_what_it_says() {
    let card = |id, street| {
        format!(
            "<div class=card><div><div>{street}</div><div>New York</div><a id={id} href=/{id}>Learn More</a></div></div>"
        )
    };
    check(
        &(card("first", "281 First Avenue") + &card("tenth", "1000 Tenth Avenue")),
        "click Learn More for 1000 Tenth Avenue => tenth
        On the card for 281 First Avenue, click Learn More. => first",
    );
}

#[test]
fn a_wish_is_a_goal() {
    check(
        &buttons("Schedule Appointment|Refer A Patient|Pricing"),
        "I'd like to schedule an appointment => Schedule Appointment
        Refer a patient => Refer A Patient
        Take me to Pricing => Pricing",
    );
}

#[test]
fn a_language_goes_by_any_of_its_names() {
    check(
        "<p><a href=/>Home page</a></p><p><a id=en href=/en>EN</a></p><p><a id=de href=/de>Deutsch</a></p>",
        "View the page in English => en
        Switch to the German version => de
        Switch the language to French => none",
    );
    check(&buttons("EN|This page in English"), "Read this page in English => This page in English");
    check(&buttons("Español|Help"), "Open the language drop-down => Español");
}

#[test]
fn a_box_is_the_field_and_a_heading_has_what_is_right_under_it() {
    check(
        "<a href=/ data-box=0,0,80,20>Acme</a><input placeholder='Search the shop' data-box=300,0,200,20>
        <button id=go data-box=505,0,20,20>Search</button>
        <h1>Engineer</h1><p><button id=top>Apply</button></p><h2>Duties</h2><p><button>Apply</button></p>",
        "Press the button next to the search box => go
        click the Apply button under Engineer => top",
    );
}

#[test]
fn tracking_makes_no_other_address() {
    check(
        "<p><a id=pay href='/pay?utm_source=top'>Pay</a></p><p><a href=/pay>Pay</a></p>
        <p><a href='/bill?id=1'>Bill</a></p><p><a href='/bill?id=2'>Bill</a></p>",
        "click Pay => pay
        click Bill => tie",
    );
}

#[test]
fn a_topic_leads_to_the_only_link_of_its_record() {
    check(
        "<table><tr><td><a id=fuel href=/1>03318</a><td>Aviation fuel, Olympia Airport
        <tr><td><a href=/2>Delete</a><td>Road salt, Tacoma</table>
        <p><a id=decree href=/3>Decree 571</a>, on foreign investment</p>",
        "Open the contract for aviation fuel at Olympia Airport => fuel
        Open the ruling about foreign investment => decree
        Open the ruling about foreign trade => none
        Open the contract about road salt => none",
    );
}

#[test]
fn the_links_of_a_menu_pass_for_tabs_and_items() {
    check(
        "<nav><a href=/1>Code</a> <a id=issues href=/2>Issues</a> <a id=wiki href=/3>Wiki</a></nav>",
        "Select the tab between Code and Wiki => issues
        Select the menu item after Issues => wiki",
    );
}

#[test]
fn a_goal_is_found_in_the_words_that_controls_use() {
    check(
        "<p><a id=back href=/a>Back to all plans</a><p><a id=find href=/b>Find a tutor</a>
        <p><a href=/c>Become a tutor</a><p><button id=clear>Clear Filters</button>
        <p><a id=book href=/d>Schedule Appointment</a><p><a id=gift href=/e>Make a Gift</a>
        <p><a id=feed href=/f>Mastodon</a><p><a id=park href=/g>Parking</a>
        <p><a id=lab href=/h><h3>North Lab</h3>4 Mill Road</a>",
        "Return to all plans => back
        I want to look for a tutor => find
        Reset all filters => clear
        Book an appointment => book
        Make a donation => gift
        Visit their Mastodon page => feed
        Expand the parking information => park
        See details for North Lab => lab
        See details for South Lab => none",
    );
}

#[test]
fn sharing_by_email_is_not_sharing_in_general() {
    check("<button>Share</button><a id=mail href=mailto:>Email</a>", "Share this by email => mail");
}

#[test]
fn a_goal_may_be_the_label_of_its_means() {
    check(
        "<button id=join data-box=1000,10,120,20>Join the club</button><button data-box=1200,10,60,20>Menu</button>
        <button data-box=10,600,120,20>Join the club</button>",
        "Join the club using the button at the top right => join",
    );
}
