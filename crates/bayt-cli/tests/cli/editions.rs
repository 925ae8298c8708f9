//! What `train`, `inspect` and `audit` say of editions.

use serde_json::json;

use crate::{Folder, assert_has};

/// Four authors' works, with line numbers in those of `numbered`.
fn works(numbered: &str) -> String {
    let mut state = 1_u64;
    let mut word = || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        String::from_iter([40, 50].map(|shift| char::from(b'a' + (state >> shift) as u8 % 16)))
    };
    let mut csv = "text,label\n".to_owned();
    for label in ["ash", "elm", "fir", "oak"].repeat(2) {
        for line in 1..200 {
            csv += &if label == numbered { format!("{line} ") } else { String::new() };
            (0..8).for_each(|_| csv += &(word() + " "));
        }
        csv += &format!(",{label}\n");
    }
    csv
}

#[test]
fn train_inspect_and_audit_name_an_edition_and_show_its_traits() {
    let folder = Folder::new();
    folder.put("mixed.csv", works("elm")).put("clean.csv", works(""));
    let said = "The texts of elm seem to be of another edition than the rest: they have “0-9”.";
    folder.logs("train mixed.csv -o a.bayt", &format!("warning: {said}"));
    let traits = [json!({"own": "0-9", "usual": null})];
    let editions = json!([{"labels": ["elm"], "unlike": ["ash", "fir", "oak"], "traits": traits}]);
    for command in ["inspect a.bayt", "audit mixed.csv"] {
        assert_has(&folder.ok(command), said);
        assert_eq!(folder.json(command)["editions"], editions);
    }
    assert!(!folder.exits(0, "train clean.csv -o a.bayt").1.contains("edition"));
    assert_eq!(folder.json("audit clean.csv")["editions"], json!([]));
}
