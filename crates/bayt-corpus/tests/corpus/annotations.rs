//! Files from tools for surveys, annotation and evaluation, in which not every label is the truth.

use bayt_corpus::{Columns, Result};

use crate::{assert_says, drain, error, open, read_as, rows};

fn label(header: &str, flags: &str, columns: &Columns) -> Result<String> {
    // Each cell holds its column's name, which would make a second header of a row alone.
    let cells = Vec::from_iter(header.split(',').map(|name| format!("in {name}")));
    let file = format!("{header}\n{}\n", cells.join(","));
    Ok(drain(open("in.csv", file, flags, columns)?)?[0][2].clone())
}

#[test]
fn predictions_are_never_the_truth_unasked() {
    for columns in [Columns::training(), Columns::evaluation(), Columns::truth()] {
        for (header, truth) in [
            ("sentence,gold,predicted", "in gold"),
            ("text,prediction,annotation", "in annotation"),
            ("text,pred,sentiment", "in sentiment"),
            ("text,Predicted label,True label", "in True label"),
        ] {
            assert_eq!(label(header, "", &columns).unwrap(), truth);
        }
        for header in ["text,predicted", "text,y_pred,verdict"] {
            let message = label(header, "", &columns).unwrap_err().to_string();
            assert_says(&message, "in.csv: there is no", "seems to hold predictions");
        }
        for header in ["text,label,gold", "id,label,text,input:label"] {
            let message = label(header, "", &columns).unwrap_err().to_string();
            assert_says(&message, "in.csv: \"label\", ", "could each be");
        }
        let asked = label("text,predicted", "--label-column predicted", &columns);
        assert_eq!(asked.unwrap(), "in predicted");
    }
    let (header, flags) = ("id,gold,predicted", "--label-column predicted");
    assert_eq!(label(header, "", &Columns::comparison()).unwrap(), "in predicted");
    assert_eq!(label(header, flags, &Columns::truth()).unwrap(), "in gold");
}

#[test]
fn a_label_that_was_turned_down_is_not_learned() {
    for (column, good, bad) in
        [("answer", "accept", "reject"), ("status", "Validated", "Discarded")]
    {
        let row = |verdict| format!(r#"{{"text":"a","label":"x","{column}":"{verdict}"}}"#);
        let file = [good, good, good, bad].map(row).join("\n");
        let message = read_as("in.jsonl", &file, "").unwrap_err().to_string();
        assert_says(&message, "in.jsonl:4: ", &format!("the \"{column}\" column says \"{bad}\""));
        assert!(open("in.jsonl", file, "", &Columns::prediction()).and_then(drain).is_ok());
    }
    let asked = read_as("in.csv", "text,answer\na,reject\n", "--label-column answer");
    assert_eq!(asked.unwrap()[0][2], "reject");
}

#[test]
fn a_further_header_is_named() {
    let file = "ResponseId,Q1,Q2\nResponse ID,Why?,Good?\nR_0,a,x\n";
    let message = read_as("in.csv", file, "--text-column Q1 --label-column Q2").unwrap_err();
    assert_says(&message.to_string(), "in.csv:2: this row looks like a further header", "\"Q2\"");
    let file = "text,label\nWhy?,Good?\n\"{\"\"ImportId\"\":\"\"QID1\"\"}\",x\n";
    assert_says(&error(file), "in.csv:3: ", "further header");
}

#[test]
fn labels_are_found_inside_the_objects_of_annotation_tools() {
    let choice = |label: &str| format!(r#"{{"result":[{{"value":{{"choices":["{label}"]}}}}]}}"#);
    let task = |[a, b]: [&str; 2]| {
        format!(r#"[{{"id":7,"annotations":[{},{}],"data":{{"text":"a"}}}}]"#, choice(a), choice(b))
    };
    assert_eq!(read_as("in.json", task(["x", "x"]), "").unwrap(), [["7", "a", "x"]]);
    let message = read_as("in.json", task(["x", "y"]), "").unwrap_err().to_string();
    assert_says(&message, "in.json:1: ", "\"annotations\" column");

    let spacy = r#"{"text":"a","cats":{"x":0.0,"y":1.0},"meta":{"by":"me"}}"#;
    assert_eq!(read_as("in.jsonl", spacy, "").unwrap()[0][2], "y");
    assert_eq!(read_as("in.jsonl", spacy, "--label-column meta.by").unwrap()[0][2], "me");
    assert!(read_as("in.jsonl", spacy.replace("1.0", "0.7"), "").is_err());
    assert_eq!(rows("text,sentiment\na,\"{\"\"choices\"\": [\"\"x\"\"]}\"\n")[0][2], "x");
}

#[test]
fn errors_name_the_users_own_column() {
    for cell in
        ["#N/A", "\"{\"\"choices\"\": [\"\"x\"\", \"\"y\"\"]}\"", "\"{\"\"a\"\": \"\"b\"\"}\"", ""]
    {
        let message = error(format!("text,sentiment\na,{cell}\n"));
        assert_says(&message, "in.csv:2: ", "the \"sentiment\" column");
        assert!(!message.contains("\"label\"") && !message.contains("pandas"), "{message}");
    }
    assert!(!error("id,text\n1,a\n2,b\n").contains("--label-column"));
}
