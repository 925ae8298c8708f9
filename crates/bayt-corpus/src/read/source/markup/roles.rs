//! What each element is, in each vocabulary. Names come in lower case, without their prefixes.

use super::prose::{
    Gap,
    Gap::{Line, Paragraph, Space},
    Role,
    Role::{Kept, Omitted},
};

/// Gives an attribute's value, or `""` if the element has none.
pub(super) type Attributes<'a> = &'a dyn Fn(&str) -> String;

/// Gives an element's role from its name and its attributes.
pub(super) type Vocabulary = fn(&str, Attributes) -> Role;

const INLINE: Role = Kept(Gap::None);

/// The kinds of division, or the classes, that hold none of the author's running text.
const APPARATUS: &str = "note notes footnote footnotes endnote endnotes rearnote rearnotes sidenote \
    noteref noteanchor fnanchor pagenum pageno pagebreak linenum lineno toc commentary \
    apparatus bibliography castlist dramatispersonae speaker stage stagedir stagedirection \
    frontmatter backmatter titlepage colophon imprint copyrightpage pgboilerplate";

/// Whether any word of a value such as `doc-footnote wide` is in [`APPARATUS`].
fn is_apparatus(value: &str) -> bool {
    value.split_ascii_whitespace().any(|word| {
        let word = word.rsplit(':').next().unwrap_or(word).trim_start_matches("doc-");
        let word = word.to_ascii_lowercase().replace(['-', '_'], "");
        APPARATUS.split(' ').any(|own| own == word)
    })
}

pub(super) fn tei(name: &str, attribute: Attributes) -> Role {
    known_to_tei(name, attribute).unwrap_or(INLINE)
}

/// XML of any other kind. Its names mean what they would in TEI, or in the simpler schemes for
/// plays and articles.
pub(super) fn other_xml(name: &str, attribute: Attributes) -> Role {
    known_to_tei(name, attribute).unwrap_or(match name {
        "header" | "meta" | "metadata" | "info" | "title" | "subtitle" | "heading" | "author"
        | "fm" | "personae" | "scndescr" | "playsubt" | "stagedir" => Omitted(Line),
        "footnote" => Omitted(Gap::None),
        "line" | "verse" | "br" => Kept(Line),
        "para" | "paragraph" | "stanza" => Kept(Paragraph),
        "hi" | "i" | "b" | "u" | "em" | "emph" | "span" | "sup" | "sub" => INLINE,
        _ => Role::Unit,
    })
}

fn known_to_tei(name: &str, attribute: Attributes) -> Option<Role> {
    let is_division = name.trim_end_matches(|c: char| c.is_ascii_digit()) == "div";
    Some(match name {
        "teiheader" | "standoff" | "facsimile" | "sourcedoc" | "front" | "back" | "head"
        | "trailer" | "castlist" | "argument" | "epigraph" | "byline" | "docauthor" | "listwit"
        | "listapp" | "listbibl" => Omitted(Line),
        "speaker" | "stage" | "label" | "figure" | "bibl" => Omitted(Space),
        "note" | "rdg" | "wit" | "witdetail" | "del" | "surplus" | "fw" | "gap" | "desc"
        | "interp" | "metamark" | "index" => Omitted(Gap::None),
        _ if is_division && is_apparatus(&attribute("type")) => Omitted(Line),
        "ref" if is_apparatus(&attribute("type")) => Omitted(Gap::None),
        "lb" | "pb" | "cb" if attribute("break") == "no" => Role::Join,
        "pb" | "cb" | "space" | "cell" => Kept(Space),
        "l" | "lb" | "sp" | "ab" | "u" | "item" | "row" | "salute" | "signed" => Kept(Line),
        "p" | "lg" | "text" | "body" => Kept(Paragraph),
        _ if is_division => Kept(Paragraph),
        "w" | "pc" | "s" => Role::Unit,
        "app" | "rdggrp" | "subst" => Role::Holder,
        "choice" => Role::Choice,
        "sic" | "orig" | "abbr" => Role::Unedited,
        _ => return None,
    })
}

pub(super) fn html(name: &str, attribute: Attributes) -> Role {
    let role = match name {
        "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "header" | "footer" | "nav" | "aside"
        | "figcaption" | "caption" => Omitted(Paragraph),
        "title" | "script" | "style" | "template" | "noscript" | "iframe" | "svg" | "select"
        | "button" | "textarea" | "del" | "rt" | "rp" => Omitted(Gap::None),
        "p" | "blockquote" | "section" | "article" | "main" | "body" | "table" | "ul" | "ol"
        | "dl" | "hr" => Kept(Paragraph),
        "div" | "br" | "li" | "tr" | "td" | "th" | "dt" | "dd" | "center" | "figure" => Kept(Line),
        "pre" => Role::Preformatted,
        _ => INLINE,
    };
    // The classes of a whole page are about its layout.
    let class = if ["html", "body"].contains(&name) { String::new() } else { attribute("class") };
    match role {
        _ if ![class, attribute("role"), attribute("epub:type")]
            .iter()
            .any(|it| is_apparatus(it)) =>
        {
            role
        }
        Kept(gap) => Omitted(gap),
        _ => Omitted(Gap::None),
    }
}

/// The main part of a Word document.
pub(super) fn word(name: &str, attribute: Attributes) -> Role {
    // Word names its own styles in the user's language, less any letter that is not ASCII.
    const HEADINGS: [&str; 8] =
        ["heading", "title", "subtitle", "toc", "berschrift", "titre", "titolo", "ttulo"];
    let is_heading = |style: String| HEADINGS.contains(&style.trim_end_matches(char::is_numeric));
    match name {
        "t" => INLINE,
        "p" | "br" | "cr" => Kept(Line),
        "tab" | "nobreakhyphen" => Kept(Space),
        "pstyle" if is_heading(attribute("val").to_lowercase()) => Role::HeadingMark,
        "del" | "movefrom" | "pprchange" | "drawing" | "pict" | "fallback" | "rt" => {
            Omitted(Gap::None)
        }
        _ => Role::Holder,
    }
}
