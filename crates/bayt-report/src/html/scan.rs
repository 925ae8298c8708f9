//! The page of `bayt scan --html`.

use bayt_core::{Model, Scan, Stretch};
use bayt_eval::Strangers;
use maud::{Markup, html};

use super::chart::{COLOURS, Chart, GREY, Line, legend, round};
use super::passage::{lines, passage, tint};
use super::{data, fragment, notes, page};
use crate::format::{count, counted};
use crate::strangers_note;
use crate::verdict::{CEILING, sureness};

/// The most texts on one page, and the bytes of text after which no more are added.
const MAX_TEXTS: usize = 100;
const MAX_BYTES: usize = 16 << 20;
/// How much of each end of a long stretch is on show. The middle is folded away.
const END_BYTES: usize = 700;
/// The most points on a curve, which is about one for each pixel.
const MAX_POINTS: usize = 800;
/// A label that wins no stretch and never passes this probability would only thicken the axis.
const VISIBLE: f64 = 0.05;

const WIDTH: f64 = 900.0;
const LEFT: f64 = 58.0;
const RIGHT: f64 = 876.0;
const HEIGHT: f64 = 170.0;

/// Who wrote which part of some texts: each label's probability along a text, over the text.
///
/// ```
/// use bayt_core::Model;
/// use bayt_report::ScanReport;
///
/// let model = Model::train([("wine and roses", "hafez"), ("patience and kings", "saadi")])?;
/// let (mut report, text) = (ScanReport::new(&model), "bring wine among the roses");
/// report.add("ghazal 1", text, &model.scan(text));
/// assert!(report.html().contains("hafez"));
/// # Ok::<(), bayt_core::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct ScanReport<'m> {
    model: &'m Model,
    labels: Vec<&'m str>,
    texts: Vec<Scanned>,
    left_out: u64,
    strangers: Option<Strangers>,
    at_ceiling: bool,
}

#[derive(Debug, Clone)]
struct Scanned {
    id: String,
    heading: String,
    chart: Chart,
    stretches: Markup,
}

impl<'m> ScanReport<'m> {
    /// Starts on the scans of one model.
    pub fn new(model: &'m Model) -> Self {
        let labels = model.labels().collect();
        Self { model, labels, texts: Vec::new(), left_out: 0, strangers: None, at_ceiling: false }
    }

    /// Warns of these strangers among the texts' passages, if there are any.
    pub fn warn_of(&mut self, strangers: Option<Strangers>) {
        self.strangers = strangers;
    }

    /// Adds a text and its scan. Past 100 texts or 16 MiB, the page only counts the rest.
    pub fn add(&mut self, id: &str, text: &str, scan: &Scan) {
        let Some(last) = scan.stretches.last() else { return };
        let bytes: usize = self.texts.iter().map(|text| text.stretches.0.len()).sum();
        if self.texts.len() == MAX_TEXTS || bytes > MAX_BYTES {
            self.left_out += 1;
            return;
        }
        let surest = scan.stretches.iter().max_by(|a, b| a.probability.total_cmp(&b.probability));
        self.at_ceiling = self.at_ceiling
            || surest.is_some_and(|it| self.model.predict(&text[it.bytes.clone()]).is_at_ceiling());
        let (colours, parts) = (self.colours(scan), scan.stretches.len() as u64);
        let stretches = html! {
            @for stretch in &scan.stretches { (self.stretch(text, stretch, colours[stretch.label])) }
        };
        let words = counted(last.words.end as u64, "word");
        let heading =
            format!("{words} in {} stretch{}", count(parts), if parts == 1 { "" } else { "es" });
        let chart = self.chart(scan, &colours, last.words.end);
        self.texts.push(Scanned { id: id.to_owned(), heading, chart, stretches });
    }

    /// The scans as one self-contained page.
    pub fn html(&self) -> String {
        let body = html! {
            (notes(&self.notes()))
            @for text in &self.texts {
                section.panel.flows {
                    h2 { (data(&text.id)) " " small { (text.heading) } }
                    (text.chart.figure("scan"))
                    (text.stretches)
                }
            }
        };
        let key = "The curves are each label's probability along the text. The band beneath them \
            is the best division into stretches.";
        page("Who wrote which part", html! { p { (key) } }, body)
    }

    /// The scans as markup to put in another page, such as a notebook. It needs no style sheet,
    /// and follows that page's colours.
    pub fn html_fragment(&self) -> String {
        let body = html! {
            @for text in &self.texts {
                p { (data(&text.id)) " " (text.heading) }
                (text.chart.inline())
                div style="max-height:30em;overflow:auto" { (text.stretches) }
            }
        };
        fragment("Who wrote which part", &self.notes(), body)
    }

    fn notes(&self) -> Vec<String> {
        let note = || format!("There is no room here for {}.", counted(self.left_out, "more text"));
        let strangers = self.strangers.map(|sample| strangers_note(sample, "passage"));
        let ceiling = self.at_ceiling.then(|| CEILING.to_owned());
        Vec::from_iter([strangers, ceiling, (self.left_out > 0).then(note)].into_iter().flatten())
    }

    /// Each label's colour. Of too many labels, only those that win a stretch get one.
    fn colours(&self, scan: &Scan) -> Vec<&'static str> {
        if self.labels.len() <= COLOURS.len() {
            return COLOURS.to_vec();
        }
        let (mut colours, mut used) = (vec![GREY; self.labels.len()], 0);
        for stretch in &scan.stretches {
            if colours[stretch.label] == GREY {
                colours[stretch.label] = COLOURS[used % COLOURS.len()];
                used += 1;
            }
        }
        colours
    }

    fn stretch(&self, text: &str, stretch: &Stretch, colour: &str) -> Markup {
        let Stretch { words, bytes, line, label, probability, .. } = stretch;
        let (first, last) = (count(words.start as u64), count(words.end as u64));
        let box_style = format!(
            "{};border-left:4px solid {colour};padding:.3em .8em;margin-top:.6em",
            tint(colour, 0.18)
        );
        let show = |text: &str| passage(html! { (lines(text.trim_end())) });
        let text = text[bytes.clone()].trim();
        html! {
            div style=(box_style) {
                p style="margin:0;break-after:avoid" {
                    b { (data(self.labels[*label])) }
                    small { " " (sureness(self.model, *probability)) " · words " (first) " to " (last) " · from line " (count(*line as u64)) }
                }
                @if let Some([start, middle, end]) = fold(text) {
                    (show(start))
                    details {
                        summary { (counted(Scan::count_words(middle) as u64, "more word")) }
                        (show(middle))
                    }
                    (show(end))
                } @else {
                    (show(text))
                }
            }
        }
    }

    fn chart(&self, scan: &Scan, colours: &[&'static str], n_words: usize) -> Chart {
        let mut winners = Vec::from_iter(scan.stretches.iter().map(|stretch| stretch.label));
        winners.sort_unstable();
        winners.dedup();
        let reaches = |label: usize| scan.curve.iter().any(|at| at.probabilities[label] >= VISIBLE);
        let drawn =
            (0..self.labels.len()).filter(|label| winners.contains(label) || reaches(*label));
        let (grey, coloured): (Vec<_>, Vec<_>) = drawn.partition(|&label| colours[label] == GREY);
        let named = coloured.iter().map(|&label| (colours[label], self.labels[label]));
        let (key, top) = legend(named.chain(grey.first().map(|_| (GREY, "others"))), (LEFT, WIDTH));

        let (top, bottom) = (top + 6.0, top + 6.0 + HEIGHT);
        let x = |word: f64| round(LEFT + (RIGHT - LEFT) * word / n_words.max(1) as f64);
        let y = |probability: f64| bottom - HEIGHT * probability;
        let marks = html! {
            (key)
            @for share in [0.0, 0.25, 0.5, 0.75, 1.0] {
                (Line::Grid.through([(LEFT, y(share)), (RIGHT, y(share))]))
                text x=(LEFT - 7.0) y=(y(share) + 4.0) text-anchor="end" { (100.0 * share) "%" }
            }
            @for &label in grey.iter().chain(&coloured) {
                @let points = curve(scan, label).into_iter().map(|(word, p)| (x(word), y(p)));
                g opacity=[(colours[label] == GREY).then_some(0.4)] {
                    title { (crate::sanitize(self.labels[label])) }
                    (Line::Curve(colours[label]).through(points))
                }
            }
            @for Stretch { words, label, .. } in &scan.stretches {
                @let [start, end] = [words.start, words.end].map(|word| x(word as f64));
                rect x=(start) y=(bottom + 7.0) width=(round(end - start).max(0.5)) height="12" fill=(colours[*label]) {}
            }
            g text-anchor="middle" {
                @for word in (0..=n_words).step_by(tick_step(n_words)) {
                    text x=(x(word as f64)) y=(bottom + 35.0) { (count(word as u64)) }
                }
                text x=((LEFT + RIGHT) / 2.0) y=(bottom + 54.0) { "Word" }
                text x=(-(top + bottom) / 2.0) y="12" transform="rotate(-90)" { "Probability" }
            }
        };
        let title = "Each label's probability along the text".to_owned();
        Chart { title, size: (WIDTH, bottom + 60.0), marks }
    }
}

/// A label's probability by place in words, from end to end, averaged where points would crowd.
fn curve(scan: &Scan, label: usize) -> Vec<(f64, f64)> {
    let runs = scan.curve.chunks(scan.curve.len().div_ceil(MAX_POINTS).max(1));
    let mut points = Vec::from_iter(runs.map(|run| {
        let middle = (run[0].words.start + run[run.len() - 1].words.end) as f64 / 2.0;
        (middle, run.iter().map(|at| at.probabilities[label]).sum::<f64>() / run.len() as f64)
    }));
    if let Some(last) = scan.curve.last() {
        points.insert(0, (0.0, points[0].1));
        points.push((last.words.end as f64, points[points.len() - 1].1));
    }
    points
}

/// A round step that gives at most ten ticks.
fn tick_step(n_words: usize) -> usize {
    let power = 10_usize.pow((n_words / 10).max(1).ilog10());
    [1, 2, 5].map(|n| n * power).into_iter().find(|step| n_words <= 10 * step).unwrap_or(10 * power)
}

/// The start, middle and end of a long text, cut at line breaks or else spaces if any are near.
fn fold(text: &str) -> Option<[&str; 3]> {
    let cut = |near: usize| {
        let at = text.floor_char_boundary(near);
        let ahead = &text[at..text.floor_char_boundary(at + END_BYTES / 3)];
        ahead.find('\n').or(ahead.find(' ')).map_or(at, |gap| at + gap + 1)
    };
    (text.len() > 4 * END_BYTES).then(|| {
        let (start, end) = (cut(END_BYTES), cut(text.len() - END_BYTES));
        [&text[..start], &text[start..end], &text[end..]]
    })
}
