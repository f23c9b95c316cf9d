use super::{buttons, check};

#[test]
fn exact_ignores_case_accents_spacing_and_decoration() {
    check(
        &buttons("Save and continue|Save|Café&nbsp;menu|Yes, I’m sure|登录|Next&nbsp;→|Check out|ΟΔΌΣ|Войти"),
        r#"click save => Save
        click cafe menu => Café menu
        click Yes, I'm sure => Yes, I’m sure
        click 登录 => 登录
        Click "Next". => Next →
        click checkout => Check out
        click οδος => ΟΔΌΣ
        click the ВОЙТИ button => Войти"#,
    );
}

#[test]
fn symbols_are_not_confused() {
    check(
        &buttons("+|−|✕|C|C++|C#|1.5|15|-5|5|Zoom +|Next ›|Next »|$10|10%"),
        "click + => +
        click - => −
        click × => ✕
        click close => ✕
        click the plus button => +
        click C => C
        click c++ => C++
        click C# => C#
        click 1.5 => 1.5
        click 15 => 15
        click -5 => -5
        click 5 => 5
        click Zoom - => none
        click Next » => Next »
        click Next => tie
        click 10% => 10%
        click €10 => none",
    );
}

#[test]
fn a_label_may_be_reworded_or_shortened_in_these_ways_alone() {
    check(
        &buttons(
            "Sign In|Submit|Account settings|Add to basket|$25.00|Version 1.10|立即注册|Norway (NO)|Save <kbd>S</kbd>\
            |Print Ctrl+P|Inbox <span>12</span>|Order <span>1041</span>|<div>Team plan</div><div>Five seats</div>\
            |Move all selected files to the archive|<i class=material-icons>share</i> Invite",
        ),
        "click sign => Sign In
        click Log in => Sign In
        click Sumbit => Submit
        click Add to cart => Add to basket
        click $25 => $25.00
        click Norway => Norway (NO)
        click Save => Save S
        click Print => Print Ctrl+P
        click Inbox => Inbox 12
        click Team plan => Team plan Five seats
        click Move all selected => Move all selected files to the archive
        click Invite => Invite
        click Move all => none
        click all selected files => none
        click Team => none
        click Order => none
        click €25 => none
        click Version 1.1 => none
        click account => none
        click Account sett => none
        click 注册 => none",
    );
}

#[test]
fn common_slips_are_forgiven() {
    let pairs = "Setings/Settings|Serach/Search|Chekout/Checkout|Contine/Continue|Delte/Delete|Cancle/Cancel|Hlep/Help\
        |Subbmit/Submit|Acount/Account|Colour/Color|Настройик/Настройки";
    for (asked, present) in pairs.split('|').filter_map(|pair| pair.split_once('/')) {
        check(&buttons(present), &format!("click {asked} => {present}"));
    }
}

#[test]
fn a_field_answers_to_its_leading_words() {
    check(
        "<p><label>Password (8 or more) <input id=p></label></p><p><label>Confirm password <input></label></p>
        <p><input id=e placeholder='Email at work'><input placeholder='Confirm email'></p>
        <a id=i href=/i>Inbox (3)</a> <a href=/s>Inbox settings</a> <button id=c>Proceed to checkout</button>",
        "fill Password with x => p <x>
        fill Email with x => e <x>
        click Inbox => i
        click Proceed => none
        fill Confirm with x => tie <x>",
    );
}

#[test]
fn look_alikes_are_refused() {
    let pairs = "Subscribe/Unsubscribe|Unsubscribe/Subscribe|Sign in/Sign up|Import/Export|Order 1041/Order 1042\
        |Continue/Continue and pay|Continue/Continue and delete|Save/Don't save|Share/Shape|Save/Sale|Follow/Following\
        |Enable/Disable|Increase/Decrease|Plan A/Plan B|Delete/Delete all|account/Delete account|Lock/Unlock\
        |Sign in/Sign up in seconds|Order 104/Order 1042|Activate/Deactivate|Upload/Unload|订阅/取消订阅|Log in/Log out\
        |Continue/Continue &amp; pay|Continue/<b>Continue</b> and pay|subscribe/Un<b>subscribe</b>|Version 1/Version 1.5\
        |Upgrade/Downgrade|order/Cancel order|Anna/Anne|Pay/PayPal|Add to cart/Add\
        |Trash/Delete|Delete/Remove filter|Search/Find a doctor|Next/Continue shopping|Star/Start|Continue/Continue (pay $5)\
        |Close/Close account|Invoice/Resend invoice|Reactivate account/Deactivate account|Logga in/Logga ut|Form/From|Trail/Trial\
        |Compete/Complete|Rint/Print|Remove/Delete|删除/删除(全部)|Close/Close <b>account</b>|Close/<span>Close</span> <span>account</span>";
    for (asked, present) in pairs.split('|').filter_map(|pair| pair.split_once('/')) {
        check(&buttons(present), &format!("click {asked} => none"));
    }
}

#[test]
fn a_label_may_hold_keywords() {
    check(
        &buttons(
            "Sign in with Google|Stores near me|Last 7 days|Sign in|Save|Save and go back|Drag and drop|Clear filters|Select all",
        ),
        "click Sign in with Google => Sign in with Google
        click Log in with Google => Sign in with Google
        click Sign in with Apple => none
        click Stores near me => Stores near me
        click Last 7 days => Last 7 days
        click Save and go back => Save and go back
        click Save and click Sign in => Save Sign in
        click Drag and drop => Drag and drop
        clear filters => Clear filters
        select all => Select all",
    );
}

#[test]
fn rank_decides_among_equal_labels() {
    check("<h1>Sign in</h1><button id=b>Sign in</button>", "click Sign in => b");
    check("<h1>Sign in</h1><button id=b>Log in</button>", "click Sign in => b");
    check("<p id=p>report.txt</p><button>Download report.txt</button>", "click report.txt => p");
    check(
        "<button hidden>Menu</button><button style=opacity:0>Menu</button><button id=b>Menu</button>",
        "click Menu => b",
    );
    check("<button hidden>Save</button><button>Save draft</button>", "click Save => hidden");
    check("<button hidden>Log in</button><button id=b>Sign in</button>", "click Log in => b");
    check("<button id=b disabled>Pay</button><button>Pay later</button>", "click Pay => b");
    check(
        "<button>Save</button><button id=out>Buy</button><dialog open aria-modal=true><button id=in>Save</button></dialog>",
        "click Save => in
        click Buy => out",
    );
    check("<a href=#r>Reviews</a><h2 id=r>Reviews</h2>", "scroll to Reviews => r");
}

#[test]
fn links_to_one_address_are_no_tie() {
    check("<a id=a href=/pricing>Pricing</a> <a href=/pricing>Pricing</a>", "click Pricing => a");
    for href in ["#", "javascript:void(0)", "/", "''"] {
        check(&format!("<a href={href}>Edit</a> <a href={href}>Edit</a>"), "click Edit => tie");
    }
}

#[test]
fn controls_answer_to_their_other_names() {
    check(
        r#"<button id=s aria-label=Settings>⚙</button> <button id=t><i class="fa fa-trash"></i></button>
        <p><input id=q type=search aria-label="Type S to begin"></p>
        <p><label>Mail <input id=m placeholder="you@example.test"></label></p>
        <a id=c href=/c><h3>Otters</h3><p>All about them</p></a><p id=b><b>Ber</b>lin</p>"#,
        "click the gear icon => s
        click the trash icon => t
        click Delete => t
        type x into the search box => q <x>
        fill you@example.test with x => m <x>
        click Otters => c
        click Berlin => b",
    );
}

#[test]
fn a_role_of_two_words_is_not_the_start_of_another_label() {
    check(
        "<p><input id=q type=search aria-label='Run a search'></p>
        <p><select id=s aria-label='Search results in'><option>All</select></p>
        <p><input id=d aria-label='Date of birth'></p>",
        "type x into the search box => q <x>
        type x into the date field => d <x>",
    );
}

#[test]
fn the_verb_decides_what_can_be_meant() {
    check(
        "<p><a href=/t>Terms</a></p><p><label><input id=t type=checkbox> Terms of sale</label></p>
        <p><input id=q placeholder=Search><button>Search</button></p>
        <p><label>Size <select id=s><option>Small<option id=l>Large<option>Salt and pepper</select></label></p>
        <p><label for=c>Country</label><select id=c hidden><option>Chile</select></p>
        <fieldset id=d><legend>Delivery</legend><label><input id=e type=radio>Express</label></fieldset>
        <p><a href=/h>Help</a><p><button>Send</button><div contenteditable aria-label=Notes>Hi</div><input id=f type=file hidden aria-label=Photo>",
        "check Terms => t
        fill Search with tea with milk, select Large from Size => q <tea with milk> s <Large>
        select Large => l
        select Salt and pepper from Size => s <Salt and pepper>
        select Small and Large from Size => s <Small> <Large>
        select Chile from Country => c <Chile>
        select Express from Delivery => d <Express>
        select Large from Help => none <Large>
        select Large from Send => none <Large>
        select Large from Notes => none <Large>
        upload a.png to Photo => f
        fill Search with Call Bob and check the invoice => q <Call Bob and check the invoice>
        fill Search with 12 Main St, Springfield, click Terms => q <12 Main St, Springfield> Terms
        type point and click games into Search => q <point and click games>
        enter 5 as Search => q <5>
        type made in Italy in Search => q <made in Italy>",
    );
}
