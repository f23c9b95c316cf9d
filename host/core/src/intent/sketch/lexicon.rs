//! The words of a sentence that say little or nothing of the element.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use crate::intent::lead;
use crate::intent::words::{Phrases, Words};

/// Verbs that stand for a click, in English and in some other languages.
pub(in crate::intent) const GESTURES: Phrases = "click|clicking|tap|tapping|press|pressing|hit|hitting|push|select\
    |selecting|choose|choosing|pick|picking|open|opening|follow|following|use|using|via|expand|activate|toggle|fetch\
    |klicke|klicken|klick|öffne|öffnen|wähle|clic|pulsa|abre|abrir|abra|selecciona|cliquez|cliquer|clique|ouvre|ouvrez\
    |ouvrir|clicca|apri|нажми|нажмите|открой|откройте|πάτησε|πατήστε|άνοιξε|vai|πήγαινε|kliknij|clica|valitse|geh|לחץ|اضغط|انقر|افتح";

const FUNCTION_WORDS: &str = "a an the this that these those it its they them their theirs there here i im id ive ill \
    me my mine myself we us our you youre youd your yours he him his she her hers is are was were be been being am \
    do does did has have had having can could would will should may might must shall of to for from with by at on in \
    into onto as and or so but than too very just also please kindly thanks lets let want wants wanted need needs \
    like wish interested curious looking trying ready what whats where wheres which who whos when how why whether \
    thats theres any some each such own currently really straight directly immediately simply quickly ahead then \
    due many much says say said saying labelled labeled named called titled reads reading marked written showing shown listed \
    located displayed sits sitting appear appears per itself something someone anything \
    der die das den dem des auf zum zur und im el la los las de del en al le les du sur et au il di su sul alla della da e y على في الى من στο στη στην τον την το";

/// Words that a sentence spends on the way to an element, and that a label may have all the same.
const GENERIC_WORDS: &str = "go going get getting take bring pull head jump navigate visit browse see look view read \
    show shows display reveal check find learn tell know explore access launch load give grab make put try start \
    begin switch change turn return back up down out over about more all page pages site website web \
    webpage section screen information info details detail version list full whole main current latest \
    only single lone same entire now again instead yet still already around through help \
    let lets detect meet consult inspect learn catch discover reach load covers watch listen unfold came come coming prefer rather hoping meant suits \
    dark darker light bright pale solid outlined outline bordered underlined bold highlighted coloured colored plain long \
    wide short narrow thin floating sticky strip side edge corner hand way pointing one ones two three \
    name names number numbered dated covering regarding concerning based run runs set lets allows controls leads goes \
    opens takes contains holds has deals area starts begins ends ending dialog modal popup window answer options changes file lodge existing click stuff thing things";

/// Words of a sentence that depends on something, or that leaves something out.
const RESERVATIONS: Phrases = "unless|except|rather than|instead of|other than|apart from|without|neither|nor|can't|won't\
    |shouldn't|cannot|nicht|kein|pas|не|لا|visible|enabled|disabled|checked|exists|every|half of|some of|anything but|all but|too";

pub(crate) fn is_function_word(folded: &str) -> bool {
    static WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| FUNCTION_WORDS.split(' ').collect());
    WORDS.contains(folded)
}

pub(crate) fn is_generic_word(folded: &str) -> bool {
    static WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| GENERIC_WORDS.split(' ').collect());
    WORDS.contains(folded)
}

pub(super) fn has_reservation(words: Words<'_>) -> bool {
    let reserves = |rest: Words<'_>| rest.after(RESERVATIONS).is_some() && !rest.is_capitalized();
    // `Save it for later` is for now, and `Pay later` is not.
    let is_put_off =
        (0..words.len()).any(|at| words.skip(at).after("later").is_some() && words.take(at).before("for|it").is_none());
    is_put_off
        || lead::is_negative(words)
        || words.after("no").is_some()
        || (0..words.len()).any(|at| reserves(words.skip(at)))
}

/// `text` with a comma or a full stop for each mark that does the work of one.
pub(super) fn with_pauses(text: &str) -> String {
    let marks = [("?", " . "), ("!", " . "), ("(", " , "), (")", " , "), (" - ", " , "), (" – ", " , "), ("—", " , ")];
    marks.iter().fold(text.into(), |text, (mark, pause)| text.replace(mark, pause))
}
