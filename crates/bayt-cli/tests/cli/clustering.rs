//! `bayt cluster`.

use crate::{Folder, assert_has};

const WORKS: &str = "id,text,label
a,bring wine and the rose of the garden,hafez
b,a king must be patient and be just,saadi
none,,saadi
<c>'s,the rose and the wine of the tavern,saadi
d,be just and patient as a king must,saadi
";

#[test]
fn writes_the_table_the_matrix_the_tree_and_the_page_and_can_again() {
    let folder = Folder::new();
    folder.put("works.csv", WORKS);
    let command = "cluster works.csv -o t.csv --distances d.csv --tree t.nwk --html p.html";
    let shown = [folder.ok(command), folder.ok(command)];
    assert_eq!(shown[0], shown[1]);
    assert_has(&shown[0], "4 texts in 2 clusters");
    assert_has(&shown[0], "Left out 1 text with no words: none");

    let cells = |name| {
        let row = |line: &str| Vec::from_iter(line.split(',').map(String::from));
        Vec::from_iter(folder.text(name).lines().map(row))
    };
    let (table, matrix) = (cells("t.csv"), cells("d.csv"));
    assert!(table.iter().map(|row| &row[0]).eq(["id", "a", "b", "none", "<c>'s", "d"]));
    assert!(table.iter().map(|row| &row[2]).eq(["nearest", "<c>'s", "d", "", "a", "b"]));
    assert_eq!(matrix[0], ["id", "a", "b", "<c>'s", "d"]);
    assert_eq!([&matrix[1][3], &matrix[3][1]], [&table[1][3]; 2]);
    assert_has(&folder.text("t.nwk"), "'<c>''s':");
    let page = folder.text("p.html");
    assert!(page.contains("&lt;c&gt;") && !page.contains("<c>"));
    assert_eq!(page.matches("Save as SVG").count(), 2);
}

#[test]
fn labels_are_judged_but_change_nothing() {
    let folder = Folder::new();
    let bare = WORKS.lines().map(|line| line.rsplit_once(',').unwrap().0.to_owned() + "\n");
    folder.put("works.csv", WORKS).put("bare.csv", String::from_iter(bare));
    assert_eq!(folder.ok("cluster works.csv -o -"), folder.ok("cluster bare.csv -o -"));
    let agreement = &folder.json("cluster works.csv")["agreement"];
    assert_eq!(agreement["nearest_same_label"], 0.5);
    assert_eq!(agreement["strays"], serde_json::json!([{"id": "<c>'s", "among": "hafez"}]));
    assert!(folder.json("cluster bare.csv")["agreement"].is_null());
}

#[test]
fn by_joins_rows_and_stop_words_leave_them() {
    let folder = Folder::new();
    folder.put("stop.txt", "WINE\n");
    let found = folder.json("cluster train.csv --by poem --stop-words stop.txt");
    let texts = found["texts"].as_array().unwrap();
    assert!(texts.iter().map(|text| &text["id"]).eq(&["1", "2", "3", "4"]));
    assert_eq!(texts[0]["words"], 2);
}

#[test]
fn refuses_too_many_texts_and_spares_other_files() {
    let folder = Folder::new();
    folder.put("many.csv", "text\n".to_owned() + &"wine\n".repeat(10_001));
    assert_has(&folder.exits(2, "cluster many.csv").1, "more than 10000 texts");
    let before = folder.text("test.csv");
    for flag in ["-o", "--distances", "--tree", "--html"] {
        assert_has(&folder.exits(2, &format!("cluster train.csv {flag} test.csv")).1, "is kept");
    }
    assert_eq!(folder.text("test.csv"), before);
}
