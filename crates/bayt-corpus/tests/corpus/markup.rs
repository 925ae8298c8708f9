//! Documents that hold more than their author's words.

use bayt_corpus::{Columns, Reader, Result};
use proptest::prelude::*;

use crate::{Folder, assert_says, drain, exports::zipped, formats::gzip, open, options};

fn words(name: &str, bytes: impl AsRef<[u8]>) -> Result<String> {
    let rows = drain(open(name, bytes, "", &Columns::prediction())?)?;
    assert_eq!(rows.len(), 1, "{name}");
    Ok(rows[0][1].clone())
}

fn tei(body: &str) -> String {
    format!(
        "<TEI xmlns='http://www.tei-c.org/ns/1.0'><teiHeader><title>NO</title></teiHeader>\
         <text><front><p>NO</p></front><body>{body}</body><back><p>NO</p></back></text></TEI>"
    )
}

#[test]
fn tei_gives_the_authors_words_and_lines() {
    for (body, expected) in [
        (
            "<div><head>NO</head><sp><speaker>NO</speaker>\n<l>A <hi>r</hi>ose<note>NO</note>,\n  red</l>\
             <l>is<stage>NO <stage>NO</stage> NO</stage>here</l></sp></div>",
            "A rose, red\nis here",
        ),
        ("<p>one</p><p>two<lb/>three</p><div type='notes'>NO</div>", "one\n\ntwo\nthree"),
        (
            "<p>a <app>\n<rdg>NO</rdg>\n<lem>lemma</lem>\n</app>s <del>NO</del><add>b</add></p>",
            "a lemmas b",
        ),
        ("<p>t<choice> <sic>NO</sic> <corr>he</corr> </choice>n</p>", "then"),
        ("<p><choice><reg>love</reg><orig>NO</orig></choice> <orig>vs</orig></p>", "love vs"),
        ("<p><choice><unclear>a</unclear><unclear>NO</unclear></choice> b</p>", "a b"),
        ("<p>to-\n<fw>NO</fw><lb break='no'/>\n  gether<pb/>now</p>", "together now"),
        ("<p><w>Well</w><pc>,</pc><w>yes</w><!-- NO --></p>", "Well, yes"),
        ("<p>&#x3b1;&#946; &amp; &lt;b&gt; &mdash; <![CDATA[<c>]]></p>", "αβ & <b> — <c>"),
    ] {
        assert_eq!(words("a.xml", tei(body)).unwrap(), expected);
    }
    let play = "<PLAY><TITLE>NO</TITLE><SPEAKER>NO</SPEAKER><LINE>a</LINE><x>b</x><y>c</y></PLAY>";
    assert_eq!(words("a.xml", play).unwrap(), "a\nb c");
    assert_eq!(words("a.xml", "<author><document>a</document></author>").unwrap(), "a");
}

#[test]
fn html_gives_the_same_however_its_tags_are_closed() {
    for (page, expected) in [
        ("<title>NO</title><style>p>a{}</style><h1>NO</h2><p>a<br>b &eacute;<p>c", "a\nb é\n\nc"),
        ("<script>if (a<b) x('</p>NO')</script><title/><nav><ul><li>NO</nav>a", "a"),
        (
            "<p>a<span class='pagenum'><span>NO</span>NO</span> b<p class=footnote>NO<p>c",
            "a b\n\nc",
        ),
        ("<table><tr><td class=speaker>NO<td>a<tr><td>b</table>", "a\nb"),
        ("<body class=notes><pre>a\n  b\n\nc</pre><aside><p>NO</aside>", "a\nb\n\nc"),
        (&("<font>".repeat(5000) + "a"), "a"),
    ] {
        assert_eq!(words("a.html", page).unwrap(), expected);
    }
}

#[test]
fn a_document_is_in_the_encoding_that_it_declares() {
    let xml = b"<?xml version='1.0' encoding='ISO-8859-1'?><p>caf\xe9</p>";
    let html = b"<meta http-equiv=Content-Type content='text/html; charset=cp1252'><p>caf\xe9";
    assert_eq!([words("a.xml", xml).unwrap(), words("a.htm", html).unwrap()], ["café"; 2]);
    let false_one = words("a.html", b"<meta charset=utf-8>\ncaf\xe9").unwrap_err().to_string();
    assert_says(&false_one, "a.html:2: ", "mend the declaration");
}

#[test]
fn mail_is_decoded_however_it_was_saved() {
    let mail = "Subject: a\nContent-Type: text/html; charset=windows-1256\n\
        Content-Transfer-Encoding: quoted-printable\n\n<b>=D3=E1=\n=C7=E3</b>";
    for saved in [mail.to_owned(), mail.replace('\n', "\r"), format!("\u{feff}{mail}")] {
        assert_eq!(words("a.eml", saved).unwrap(), "a\n\nسلام");
    }
}

#[test]
fn entities_and_nesting_are_bounded() {
    let with = |entities: &str, body| {
        words("a.xml", format!("<!DOCTYPE TEI [{entities}]>\n{}", tei(body)))
    };
    let own = "<!ENTITY a 'R<hi>o</hi>&b;'><!ENTITY b \"&#115;e\">";
    assert_eq!(with(own, "&a;<note>&unknown;</note>").unwrap(), "Rose");
    let wide = format!("<!ENTITY a '{}'><!ENTITY b '{}'>", "&b;".repeat(200), " ".repeat(99_999));
    for (entities, cause) in [
        ("<!ENTITY a SYSTEM 'Cargo.toml'>", "\"&a;\" is not defined in the file"),
        ("<!ENTITY a '&a;'>", "limit"),
        (&wide, "limit"),
    ] {
        assert_says(&with(entities, "&a;").unwrap_err().to_string(), "a.xml:2: ", cause);
    }
    for name in ["a.xml", "a.html"] {
        assert_says(&words(name, "<div>".repeat(2000)).unwrap_err().to_string(), name, "1000 deep");
    }
    for (damaged, cause) in [("<a>\n<b></a>", "</a>"), ("<a>\n<b>x</b>", "cut short")] {
        assert_says(&words("a.xml", damaged).unwrap_err().to_string(), "a.xml:2: ", cause);
    }
}

#[test]
fn every_kind_of_document_mixes_with_plain_text() {
    let word = "<w:document xmlns:w='http://schemas.openxmlformats.org/wordprocessingml/2006/main'>\
        <w:p><w:pPr><w:pStyle w:val='Heading1'/></w:pPr><w:r><w:t>NO</w:t></w:r></w:p>\
        <w:p><w:r><w:t>A ro</w:t></w:r><w:del><w:r><w:delText>NO</w:delText></w:r></w:del>\
        <w:r><w:instrText>NO</w:instrText><w:t>se</w:t></w:r></w:p>\
        <w:p><w:r><w:t>is red</w:t></w:r></w:p></w:document>";
    let index = "<package><item id='n' href='nav' properties='nav'/><item id='b' href='../b%201'/>\
        <item id='a' href='a'/><itemref idref='n'/><itemref idref='a'/><itemref idref='b'/></package>";
    let epub = zipped(&[
        ("META-INF/container.xml", b"<container><rootfile full-path='x/i.opf'/></container>"),
        ("x/i.opf", index.as_bytes()),
        ("b 1", b"<html><p>is red</p></html>"),
        ("x/a", b"<html><h2>NO</h2><p>A rose</p><p epub:type='footnote'>NO</p></html>"),
    ]);
    let mail = "From: NO@example.org\r\nSubject: =?utf-8?Q?A_rose?=\r\n\
        Content-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\nContent-Type: text/plain\r\n\
        Content-Transfer-Encoding: base64\r\n\r\naXMgcmVk\r\n--b\r\nContent-Type: text/plain\r\n\
        Content-Disposition: attachment; filename=a\r\n\r\nNO\r\n--b--\r\n";
    let verse = tei("<l>A rose</l><l>is red</l>");
    let files = [
        ("A_1.txt", b"A rose\nis red\n".to_vec()),
        ("A_2.xml.gz", gzip(verse.as_bytes())),
        ("A_3", verse.into()),
        ("A_4.txt", b"\n<!DOCTYPE html><p>A rose<br>is red".to_vec()),
        ("A_5.docx", zipped(&[("word/document.xml", word.as_bytes())])),
        ("A_6.epub", epub),
        ("A_7.eml", mail.into()),
        ("A_8", mail.into()),
    ];
    let folder = Folder::new();
    files.iter().for_each(|(name, bytes)| _ = folder.write(name, bytes));
    let reader = Reader::open(folder.path(""), &options(""), &Columns::evaluation());
    for ([_, text, label], (name, bytes)) in reader.and_then(drain).unwrap().into_iter().zip(files)
    {
        assert_eq!([text.replace("\n\n", "\n"), label], ["A rose\nis red", "A"], "{name}");
        let alone = open(name, &bytes, "--format text", &Columns::prediction()).and_then(drain);
        assert_eq!(alone.unwrap()[0][1], text, "{name}");
        if !name.ends_with(".txt") && name != "A_8" {
            assert_eq!(words(name, bytes).unwrap(), text);
        }
    }
}

proptest! {
    #![proptest_config(crate::properties::config())]

    #[test]
    fn inline_markup_changes_no_word(pieces in prop::collection::vec(("[a-cی<&\" \n]{0,6}", 0..3), 0..12)) {
        let plain = String::from_iter(pieces.iter().map(|(text, _)| text.as_str()));
        for (name, aside) in [("a.xml", "note"), ("a.html", "del")] {
            let body = String::from_iter(pieces.iter().map(|(text, kind)| {
                let text = text.replace('&', "&amp;").replace('<', "&lt;");
                [text.clone(), format!("<hi>{text}</hi>"), format!("{text}<{aside}>NO</{aside}>")][*kind as usize].clone()
            }));
            let found = words(name, format!("<TEI><p>{body}</p></TEI>")).unwrap();
            prop_assert_eq!(found, Vec::from_iter(plain.split_whitespace()).join(" "));
        }
    }

    #[test]
    fn any_soup_of_tags_is_read_or_refused(soup in "(</?(p|l|choice|sic|note|pre|h1|td|lb break='no')/?>|[a&;<] ?){1,30}") {
        for name in ["a.xml", "a.html", "a.eml"] {
            prop_assert!(words(name, &soup).map_or_else(|error| error.to_string().starts_with(name), |text| text.len() <= 2 * soup.len()));
        }
    }
}
