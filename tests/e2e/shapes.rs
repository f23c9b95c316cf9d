//! What is pressed by its outline: the areas of image maps, and SVG shapes.

use expect_test::expect;

use crate::support::Agent;

fn image(attributes: &str, width: u32, height: u32) -> String {
    let picture =
        format!("data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}'/>");
    format!("<img usemap=#plan alt=Plan src=\"{picture}\" {attributes}>")
}

fn area(name: &str, shape: &str, coords: &str) -> String {
    format!("<area alt={name} shape={shape} coords='{coords}' href=#{name} onclick=\"hit('{name}'); return false\">")
}

#[tokio::test]
async fn the_areas_of_an_image_map_are_listed_and_clicked() {
    let areas = [
        ("Kitchen", "rect", "100,100,0,0"),
        ("Garden", "CIRCLE", "330 140 40"),
        ("Hall", "poly", "120,0, 280,0, 280,4, 124,4, 124,190, 120,190"),
        ("Outside", "default", ""),
    ];
    let (names, markup) =
        (areas.map(|(name, ..)| name), areas.map(|(name, shape, coords)| area(name, shape, coords)).concat());
    let agent = Agent::new().await;
    let unused = format!("<map name=other>{}</map>", area("Attic", "rect", "0,0,50,50"));
    expect![[r#"
        http://127.0.0.1/
        [img: Plan] [links: Kitchen(e0) | Garden(e1) | Hall(e2) | Outside(e3)]"#]]
    .assert_eq(&agent.open(&format!("{}<map name=plan>{markup}</map>{unused}", image("", 400, 200))).await);
    let scaled = image("style='margin:900px 40px;transform:scale(.8);border:9px solid'", 400, 200);
    for page in [
        format!("{}<map name=plan>{markup}</map>", image("", 400, 200)),
        format!("<map id=plan hidden>{markup}</map>{scaled}"),
    ] {
        agent.open(&page).await;
        let reply = agent.act(&names.map(|name| format!("click {name}")).join(", ")).await;
        assert!(reply.starts_with("done: "), "{reply}");
    }
    assert_eq!(agent.site.hits(), [names, names].concat());
}

#[tokio::test]
async fn an_area_is_scrolled_to_within_an_image_larger_than_the_screen() {
    let map = format!("<map name=plan>{}</map>", area("Shed", "rect", "2000,2000,2030,2030"));
    let agent =
        Agent::on(&format!("<div style='height:400px;overflow:auto'>{}</div>{map}", image("", 6000, 6000))).await;
    agent.act("click Shed").await;
    assert_eq!(agent.site.hits(), ["Shed"]);
}

#[tokio::test]
async fn lines_and_shapes_are_named_by_their_titles_and_pressed_on_their_strokes() {
    let drawing = "<svg width=600 height=400 fill=none stroke=red stroke-width=3>
        <line x1=20 y1=20 x2=380 y2=20 onclick=hit('level')><title>Level</title></line>
        <g role=button aria-label=Upright onclick=hit('upright')><path d='M400 10V200'/></g>
        <path d='M20 60C20 300 90 300 300 290' transform='rotate(3)' onclick=hit('curve')><title>Curve</title></path>
        <a href=#ring onclick=\"hit('ring'); return false\"><circle cx=500 cy=100 r=57><title>Ring</title></circle></a>
        <a href=#depot onclick=\"hit('depot'); return false\"><title>Depot</title><circle cx=500 cy=300 r=20 fill=red /></a>
        </svg><svg onclick=hit(event.target.id)><rect id=north width=50 height=50><title>North</title></rect>
        <rect id=south y=60 width=50 height=50><title>South</title></rect></svg>";
    let agent = Agent::new().await;
    expect![[r#"
        http://127.0.0.1/
        [btns: Level(e0) | Upright(e1) | Curve(e2)] [link: Ring(e3)] [link: Depot(e4)] [btn: North(e5)] [btn: South(e6)]"#]].assert_eq(&agent.open(drawing).await);
    let names = ["level", "upright", "curve", "ring", "depot", "north", "south"];
    let reply = agent.act(&names.map(|name| format!("click {name}")).join(", ")).await;
    assert_eq!(agent.site.hits(), names, "{reply}");
}
