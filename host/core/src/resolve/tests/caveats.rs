//! What a sentence says beyond the label decides whether anything may be pressed.

use kashsearch_page::fixture::page;

use super::{buttons, check, outcome};
use crate::intent::{Action, Batch, IntentError, Values};

/// A table with Edit, Reject and Delete for each of `names`. A button's id is its verb and its row's number.
fn rows(names: &str) -> String {
    let row = |(at, name)| {
        let button = |verb: &str| format!("<button id={}{at}>{verb}</button>", verb.to_lowercase());
        format!("<tr><td>{name}<td>{}", ["Edit", "Reject", "Delete"].map(button).concat())
    };
    format!("<h1>Users</h1><table>{}</table>", names.split('|').enumerate().map(row).collect::<String>())
}

#[test]
fn a_record_that_is_named_in_passing_is_the_only_one_acted_on() {
    let sentences = [
        "To remove Grace, click Delete",
        "Grace: click Delete",
        "With Grace selected, click Delete",
        "For Grace details, click Delete",
        "click Delete to remove Grace",
        "click the Delete button (Grace row)",
        "click Delete, not the one for Ada",
        "click the Delete button (not Ada)",
        "Get rid of Grace by clicking Delete",
    ];
    let script = |outcome: &str| sentences.map(|sentence| format!("{sentence} => {outcome}\n")).concat();
    check(&rows("Ada Lovelace"), &script("none"));
    check(&rows("Ada Lovelace|Grace Hopper"), &script("delete1"));
    check(
        &rows("Ada Lovelace"),
        "Row 5: click Delete => none
        For grace@x.test, click Delete => none
        click the guest's Delete button => none
        Edit Grace by clicking Edit => none
        Delete the guest user by clicking Delete => none
        Reject the other applicant => none
        edit the grace row => none
        Step 2: click Delete => delete0
        To remove the user, click Delete => delete0
        click the Delete Button => delete0",
    );
}

#[test]
fn a_record_is_not_taken_for_its_like_or_its_part() {
    check(
        &rows("Grace Hopper|mary.ann@x.test|report.pdf.bak|docs/plan.pdf"),
        "Delete Grace Hooper => none
        click Edit for Grace Hooper => edit0
        Delete ann@x.test => none
        Delete report.pdf => none
        Delete plan.pdf => delete3
        Delete Grace Hopper's avatar => none
        Delete Grace Hopper's row => delete0
        Delete the photo of Grace Hopper => none",
    );
    check(
        "<section><h2>Account</h2><p>This removes every draft and photo.</p><button>Delete</button></section>
        <section><h2>Drafts</h2><p>None</p></section>",
        "Delete the draft => none
        Delete Drafts => none
        Remove the account photo => none
        Delete the account => Delete",
    );
}

#[test]
fn a_verb_is_not_a_label_with_another_object() {
    check(
        &buttons("Close account|Delete account|Accept all"),
        "Close the dialog => none
        dismiss the cookie banner => none
        Delete this => none
        Accept the necessary cookies => none
        Accept the cookies => Accept all
        Close the account => Close account",
    );
    check(
        &buttons("Close dialog|Star 27k"),
        "Close the newsletter popup => Close dialog
        Star this repository => Star 27k",
    );
}

#[test]
fn looking_presses_no_command() {
    check(
        &format!("{}<a href=/b>Block Bob</a>", buttons("Empty trash|Close account|Clear history|Pay|Leave a comment")),
        "open the trash => none
        Go to the account page => none
        Show the history => none
        open Bob's profile => none
        Look at the Pay button => none
        Proceed to Pay => Pay
        click comment => Leave a comment",
    );
}

#[test]
fn a_condition_is_refused_and_a_wish_is_not() {
    for intent in [
        "If the total is under $100, click Pay",
        "Unless the total is over $100, click Pay",
        "Is the total under $100? Click Pay",
        "click Save. If you see an error, click Cancel",
    ] {
        assert_eq!(Batch::parse(intent, &Values::default()).unwrap_err(), IntentError::Conditional, "{intent}");
    }
    check(
        &format!("<input id=note aria-label=Note>{}", buttons("Pay|Sign Up")),
        "If you have no account, click Sign Up => Sign Up
        When you are ready, click Pay => Pay
        click Pay if you see a total under $100 => none
        fill Note with Hi. If it rains, open the umbrella => note <Hi. If it rains, open the umbrella>",
    );
}

#[test]
fn what_is_not_to_be_used_is_not_pressed() {
    let page = page(&buttons("Save|Delete|Pay"));
    for intent in [
        "Save without using Delete",
        "Avoid paying by clicking Pay",
        "Do not submit by clicking Pay",
        "No user should click Delete",
        "click the button except Delete",
    ] {
        let outcome = outcome(&page, intent);
        assert!(outcome == "none" || outcome.contains("is no verb"), "{intent}: {outcome}");
    }
}

#[test]
fn turning_off_never_turns_on() {
    let page = page("<label><input type=checkbox> Marketing emails</label>");
    for intent in
        ["turn off the emails using the Marketing emails checkbox", "Disable ads by clicking Marketing emails"]
    {
        let step = Batch::parse(intent, &Values::default()).unwrap().next_step(&page).unwrap();
        assert!(matches!(step.action, Action::Check { on: false, .. }), "{intent}: {step:?}");
    }
}

#[test]
fn text_goes_whole_into_the_field_that_is_meant() {
    check(
        "<form role=search><input type=search id=q aria-label=Search></form>
        <h2>Newsletter</h2><form><input id=mail placeholder=Email></form>",
        r#"Enter your PIN code 1234 => none <1234>
        type hunter2 as Password => none <hunter2>
        type 1234 on the PIN field => none <1234>
        fill the recovery Email with x => none <x>
        fill the manager's Email with x => none <x>
        fill the newsletter Email with x => mail <x>
        type Your order number 55 is late into Email => mail <Your order number 55 is late>
        type The user said "hello" into Email => mail <The user said "hello">
        search for The Da Vinci Code 2 => q <The Da Vinci Code 2>
        search Email for invoice => none <invoice>
        search for "otters" in the newsletter => none <otters>"#,
    );
}

#[test]
fn a_way_through_menus_skips_no_stop() {
    check(
        "<nav><h2>Account</h2><a id=me href=/p>Profile</a></nav><h2>Photos</h2><button>Delete</button>",
        "click Profile > Delete => me Delete
        Go to Trash > Delete => none Delete",
    );
}

#[test]
fn what_is_harmless_or_placed_is_not_held_back() {
    check(
        &format!(
            "<p><input id=note aria-label=Message></p><p><a id=past href=/o>Order history</a></p>{}",
            buttons("Buy now|Save changes|Register|Guest checkout|Accept")
        ),
        "To pay with PayPal, click Buy now => Buy now
        Step 1 of 3: fill Message with Hi => note <Hi>
        type the text Hello world into Message => note <Hello world>
        fill Message with It crashed, try to reload => note <It crashed, try to reload>
        Show the order history => past
        Save your settings => Save changes
        Accept the cookie banner => Accept
        No account yet, click Register => Register
        click Register if you can't log in => Register
        Continue without an account by clicking Guest checkout => Guest checkout",
    );
    check(
        &rows("Ada|Grace|https://www.example.com/blog|budget_2024.xlsx"),
        "To make Grace an Admin, click Edit next to Grace => edit1
        click the Edit button for Grace (2nd row) => edit1
        click Edit for example.com => edit2
        click Edit for budget_2024 => edit3",
    );
    check(
        "<form><input id=author aria-label=Author><button>Find</button></form>
        <dialog open><p>This will delete the project.</p><button id=sure>Delete</button></dialog>",
        "search Author for Tolkien => author <Tolkien>
        Delete the project => sure",
    );
}
