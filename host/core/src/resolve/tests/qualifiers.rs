use super::check;

const PEOPLE: &str = "<table><tr><th>Name<th>Action<th>Pick
    <tr><td>Ada<td><button id=ada>Delete</button><td><input id=pick-ada type=checkbox aria-label=Select>
    <tr><td>Grace<td><button id=grace>Delete</button><td><input id=pick-grace type=checkbox aria-label=Select>
    <tr><td>Root<td><td>
    <tr><td>李雷<td><button id=li>Delete</button><td></table>";

#[test]
fn a_row_settles_a_tie() {
    check(
        PEOPLE,
        "click Delete => tie
        click Delete in the Grace row => grace
        click Delete next to 李雷 => li
        click Delete for Ada => ada
        click Grace's Delete button => grace
        click Delete Grace => grace
        click Delete in the row that contains Grace => grace
        click Delete in the second row => grace
        click Delete in row 2 => grace
        click the button to the right of Ada => ada
        In the Grace row, click Delete. => grace
        check Grace => pick-grace
        check the box next to Ada => pick-ada",
    );
}

#[test]
fn a_row_never_borrows_from_its_neighbour() {
    check(
        PEOPLE,
        "click Delete in the Root row => none
        click Delete next to Root => none
        click Delete for Root => none
        click Delete for Bob => none",
    );
}

#[test]
fn ordinals_count_what_is_shown() {
    check(
        "<p hidden><button>Add</button><p><button id=1>Add</button><p><button id=2>Add</button><p><button id=3>Add</button>",
        "click the second Add => 2
        click last Add => 3
        click the 1st Add button => 1
        click the second to last Add => 2
        click the third button => 3
        click the fourth Add => none",
    );
    check("<label>Name <input></label>", "fill Last name with x => none <x>");
}

#[test]
fn role_words() {
    check(
        "<a id=link href=#>Export</a><button id=button>Export</button><a id=go href=/go>Start</a>",
        "click the Export link => link
        click Export button => button
        click the button labelled \"Export\" => button
        Please click on the link that says Export. => link
        click the big blue Start button => go
        click the Start checkbox => none",
    );
}

#[test]
fn neighbours() {
    check(
        "<p><label>Username <input></label><button id=user>?</button></p><p><label>Password <input></label><button id=pass>?</button></p>",
        "click button near Password => pass
        click the ? next to the Username field => user",
    );
    check(
        "<p>Card holder</p><input id=a><p>Card number</p><input id=b><p>Order ID</p><input id=c>",
        "type 4242 into the field below Card number => b <4242>
        type 1 into the field above Card number => a <1>
        Enter A17 in the box under Order ID. => c <A17>
        fill the field with Card holder with Ada => a <Ada>",
    );
}

#[test]
fn sections_and_landmarks() {
    check(
        "<header><a id=top href=/h1>Help</a></header>
        <h2>Free</h2><p>For one</p><button id=free>Choose</button><h2>Solo</h2><p>Sold out</p>
        <h2>Team</h2><p>For many</p><button id=team>Choose</button>
        <footer><a id=foot href=/h2>Help</a></footer>",
        "click Choose for Team => team
        click Choose under Free => free
        click Choose in the Team section => team
        click Choose for Solo => none
        click Choose under Solo => none
        click Help in the footer => foot
        Select the Help link at the top of the page. => top
        click the bottom Help => foot",
    );
}

#[test]
fn places() {
    check(
        "<button id=tl data-box=10,10,60,20>Go</button><button id=tr data-box=1200,10,60,20>Go</button>
        <button id=br data-box=1200,690,60,20>Go</button><button id=one data-box=10,690,60,20>Stop</button>",
        "click Go at the top right => tr
        click Go in the upper left-hand corner of the screen => tl
        click the bottom-right Go button => br
        click Go at the top => tie
        click the button at the bottom left => one
        click Stop at the top right => none",
    );
}

#[test]
fn a_header_row_is_no_item() {
    check(
        "<table><tr><th><a id=sort href=?sort>Name</a>
        <tr><td><a id=notes href=/notes>notes.txt</a>
        <tr><td><a id=plan href=/plan>plan.pdf</a></table>",
        "click the link in the first item => notes
        click the link in the second item => plan",
    );
}

#[test]
fn a_corner_is_the_screens() {
    check(
        "<button id=near data-box=1100,600,60,20>Go</button><button id=far data-box=1200,2980,60,20>Go</button>",
        "click the bottom-right Go button => near
        click Go at the bottom => far",
    );
    check(
        "<button id=a data-box=10,10,60,20>Home</button><button id=b data-box=100,10,60,20>News</button>",
        "click the button at the top right => none
        click the right button => b",
    );
}

#[test]
fn a_shape_is_checked_where_there_is_no_label() {
    check(
        "<button id=wide data-box=1100,690,170,20>Contact</button><button id=up data-box=1100,600,40,40>↑</button>",
        "click the green square button in the bottom right corner => up
        click the button in the bottom right corner => wide
        click the round Contact button => wide",
    );
}

#[test]
fn a_colour_leaves_those_on_one_side_tied() {
    check(
        "<button id=menu data-box=1230,10,40,20>Menu</button><button data-box=1000,300,120,40>Apply</button>
        <button id=back data-box=10,300,60,20>Back</button>",
        "click the black button on the right => tie
        click the black button on the left => back
        click the rightmost button => menu",
    );
}

#[test]
fn a_far_button_is_not_taken_past_a_link() {
    check(
        "<span data-box=10,10,80,20>Opening hours</span><a id=map href=/map data-box=100,10,60,20>Map</a>
        <button id=zoom data-box=700,10,60,20>Zoom</button>",
        "click the button to the right of Opening hours => map",
    );
    check(
        "<table><tr><td>Ada<td><a href=/ada>Profile</a><td><button id=drop>Delete</button></table>",
        "click the button to the right of Ada => drop",
    );
}

#[test]
fn a_place_is_no_menus_name() {
    check(
        "<nav><ul><li><a href=/a>Plans</a><li><a id=help href=/b>Help</a></ul></nav>
        <div><a href=#top>Top</a><article><a href=/c>Opening day</a></article></div>",
        "click the last item in the top menu => help",
    );
}

#[test]
fn a_qualifier_outlasts_a_reason() {
    check(
        "<ul><li><a id=basics href=/a><h3>Basics</h3>Download</a><li><a id=more href=/b><h3>Advanced</h3>Download</a></ul>",
        "On the Advanced card, click Download to save a copy. => more
        click Download to save a copy for Basics => basics",
    );
    check(
        PEOPLE,
        "click Delete to remove a row, but not the one for Ada => tie
        click Delete to remove any row except the one for Ada => tie",
    );
}

#[test]
fn across_from_names_no_list() {
    check(
        "<a href=/ data-box=10,10,60,20>Home</a><a id=about href=/about data-box=800,10,60,20>About</a>",
        "Select About, across from Home. => about
        Select Help, across from Home. => none",
    );
    check(
        "<label>Status <select id=status><option>Here<option>Away<option>Far away<option>Across</select></label>",
        "select Away from Status => status <Away>
        select Far away from Status => status <Far away>
        select Across from Status => status <Across>",
    );
}
