//! The user's text stays text, and cannot disturb the layout around it.

use bayt_report::{ExplainReport, Report};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use unicode_bidi::ParagraphBidiInfo;

use crate::fixtures::*;

const SVG_START: &str = r#"<svg xmlns="http://www.w3.org/2000/svg""#;

fn steers(c: char) -> bool {
    let bidi = ('\u{202a}'..='\u{202e}').contains(&c) || ('\u{2066}'..='\u{2069}').contains(&c);
    bidi || (c.is_control() && c != '\n' && c != '\t')
}

/// A report's text without bayt's own few styles, and its JSON.
fn outputs(report: impl Report) -> Vec<String> {
    let own = ["0", "1", "2", "32", "33", "35"].map(|style| format!("\x1b[{style}m"));
    vec![own.iter().fold(report.text(), |text, style| text.replace(style, "")), report.json()]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_control_code_gets_through(
        name in "x(\x1b\\[31m|[\x00-\x1f\x7f-\u{9f}\u{202a}-\u{202e}\u{2066}-\u{2069}]|[x\"\\\\دل好]){1,8}",
    ) {
        let all = [
            outputs(evaluate(&[&name, "other"])),
            outputs(cv(&name, 3)),
            outputs(compare(&name, 9, 1)),
            outputs(audit(&name)),
            outputs(ExplainReport::new(&model(&[&name, "other"]), &name)),
            outputs(inspect(&name)),
            outputs(cluster(&name)),
            pages(&name),
        ];
        for output in all.iter().flatten() {
            prop_assert!(!output.contains(steers), "{output:?}");
            prop_assert!(output.starts_with('<') || !output.contains('\t'), "{output:?}");
            prop_assert!(!saved_charts(output).concat().contains(steers));
        }
        prop_assert_eq!(&parsed(&inspect(&name))["model"], &name, "JSON loses nothing");
    }
}

#[test]
fn markup_stays_text() {
    let attack = r#""><script>x</script>"#;
    let with_charts =
        |name| pages(name).into_iter().map(|page| saved_charts(&page).concat() + &page);
    // It sorts where the attack does and is as long, so the pages have the same shape.
    for (page, harmless) in with_charts(attack).zip(with_charts("harmless-and-as-long")) {
        assert!(page.contains("&quot;&gt;&lt;script&gt;x&lt;/script&gt;"));
        assert!(!page.contains("<script"));
        for delimiter in ['<', '"'] {
            assert_eq!(page.matches(delimiter).count(), harmless.matches(delimiter).count());
        }
    }
}

#[test]
fn pages_ask_for_nothing_else() {
    for page in pages("حافظ") {
        assert!(page.contains("default-src 'none'") || !page.contains("<html"));
        let page = page.replace(r#"href="data:"#, "").replace(SVG_START, "");
        for reference in ["src=", "href=", "url(", "@import", "://"] {
            assert!(!page.contains(reference), "{reference}");
        }
    }
}

#[test]
fn every_chart_of_a_page_can_be_saved_and_stands_alone() {
    for page in pages("حافظ").iter().filter(|page| page.contains("<html")) {
        let charts = saved_charts(page);
        assert!(!charts.is_empty() && charts.len() == page.matches("<svg").count());
        for chart in charts {
            assert!(chart.starts_with(SVG_START) && chart.ends_with("</svg>"));
            assert!(!chart.contains("class=") && !chart.contains("var("));
        }
    }
}

#[test]
fn columns_line_up_in_any_script() {
    // Each label with the columns that a terminal gives it.
    let labels = [("abc", 3), ("好评", 4), ("مولانا", 6), ("دل\u{200c}بَر", 4)];
    let text = evaluate(&labels.map(|(label, _)| label)).plain().replace('\u{200e}', "");
    let table: Vec<_> = text.lines().skip_while(|line| *line != "Labels").skip(1).take(7).collect();
    for line in &table {
        let ascii = |line: String, &(label, width)| line.replace(label, &"x".repeat(width));
        assert_eq!(labels.iter().fold(line.to_string(), ascii).len(), table[0].len(), "{line}");
    }
    assert!(table[6].contains("weighted mean"));
}

#[test]
fn right_to_left_labels_leave_the_numbers_in_order() {
    let text = evaluate(&["حافظ", "سعدی"]).plain() + &compare("حافظ", 9, 1).plain();
    let skeleton = |line: &str| line.replace(|c: char| !c.is_ascii(), "");
    for line in text.lines().filter(|line| !line.is_ascii()) {
        let displayed = ParagraphBidiInfo::new(line, None).reorder_line(0..line.len());
        assert_eq!(skeleton(&displayed), skeleton(line));
    }
    assert!(text.contains("سعدی"));
}
