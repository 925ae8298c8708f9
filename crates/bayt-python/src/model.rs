//! The model, as the estimator calls it.

use std::io;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use bayt_core::{Occupant, Prediction};
use bayt_eval::{Diagnostics, Scorer};
use bayt_report::{ExplainReport, InspectReport, Report, ScanReport, others_left_out};
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes, PyDict};

use crate::batch::{self, Number, Text};
use crate::column::Column;
use crate::error::{Exception, Result};
use crate::learned::{Learned, Others, Rows, group_keys};
use crate::settings::Parameters;
use crate::texts::Source;
use crate::threads;

type Array<'py> = Bound<'py, PyByteArray>;
/// A group's name as first spelled, its first row and typicality.
type Group = (String, usize, Option<f64>);
/// Other authors' texts, names and groups.
type OtherColumns<'py> =
    (Bound<'py, Column>, Option<Bound<'py, Column>>, Option<Bound<'py, Column>>);
/// A stretch's first word, end, line, label, probability and text.
type Stretch<'t> = (usize, usize, usize, usize, f64, &'t str);

/// What has been learned. Arrays come back as bytes, a row after a row, in the labels' order.
#[pyclass(frozen, module = "bayt._native")]
pub struct Model {
    learned: Learned,
    /// Whether it has scored a column, and so has laid out its weights.
    warm: AtomicBool,
}

#[pymethods]
impl Model {
    /// Unpickles.
    #[new]
    fn new(bytes: &[u8]) -> Result<Self> {
        Learned::from_bytes(bytes).map(Self::from)
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyBytes>,) {
        (PyBytes::new(py, self.learned.as_bytes()),)
    }

    #[staticmethod]
    fn fit(
        py: Python<'_>,
        parameters: Parameters,
        mut texts: Source,
        labels: &Column,
        groups: Option<&Column>,
        others: Option<OtherColumns<'_>>,
        threads: usize,
    ) -> Result<Self> {
        let texts = texts.open(py, threads)?;
        let (settings, rows) = (parameters.settings()?, Rows { texts, labels, groups });
        let others = others.as_ref().map(|(texts, authors, groups)| Others {
            texts: texts.get(),
            authors: authors.as_ref().map(Bound::get),
            groups: groups.as_ref().map(Bound::get),
        });
        threads::run(py, threads, |stop| Learned::fit(settings, &rows, others.as_ref(), stop))
            .map(Self::from)
    }

    #[staticmethod]
    fn add(
        py: Python<'_>,
        parameters: Parameters,
        mut texts: Source,
        labels: &Column,
        earlier: Option<&Self>,
        threads: usize,
    ) -> Result<Self> {
        let texts = texts.open(py, threads)?;
        let (settings, rows) = (parameters.settings()?, Rows { texts, labels, groups: None });
        let earlier = earlier.map(|earlier| &earlier.learned);
        threads::run(py, threads, |stop| Learned::add(settings, &rows, earlier, stop))
            .map(Self::from)
    }

    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf) -> Result<Self> {
        threads::run(py, 0, |_| Ok(Learned::Model(bayt_core::Model::load(path)?).into()))
    }

    fn save(&self, py: Python<'_>, path: PathBuf, force: bool) -> Result<()> {
        threads::run(py, 0, |_| {
            let model = self.learned.model()?;
            if !force && !Occupant::of(&path).gives_way_to_model() {
                let message = format!(
                    "{}: this file is not an earlier model, so it is kept; choose another name, or \
                     replace it with force=True",
                    path.display()
                );
                return Err(
                    PyErr::from(io::Error::new(io::ErrorKind::AlreadyExists, message)).into()
                );
            }
            Ok(model.save(&path)?)
        })
    }

    fn labels(&self) -> Vec<&str> {
        self.learned.labels()
    }

    fn settings(&self) -> Result<Parameters> {
        Ok(Parameters::of(self.learned.model()?.settings()))
    }

    fn expected_accuracy(&self) -> Option<f64> {
        self.learned.tuned()?.summary(0).expected_accuracy
    }

    /// What `train` would warn of, with parameters in place of flags, and what it left out of the
    /// others.
    fn warnings(&self) -> Vec<String> {
        let Some(model) = self.learned.tuned() else { return Vec::new() };
        let in_parameters = |line: String| {
            line.replace("--priors uniform", "priors=\"uniform\"")
                .replace("--evidence typography", "evidence=\"typography\"")
        };
        let (report, others) = (InspectReport::new("", model, 0), model.summary(0).others);
        report
            .warnings()
            .map(in_parameters)
            .chain(others.iter().flat_map(others_left_out))
            .collect()
    }

    /// `inspect`'s JSON, if it has others.
    fn others(&self) -> Option<String> {
        let model = self.learned.tuned().filter(|model| model.has_others())?;
        Some(InspectReport::new("", model, 0).json())
    }

    fn telling_words(&self, top: usize) -> Result<Vec<Vec<String>>> {
        let labels = self.learned.model()?.summary(top).labels.into_iter();
        Ok(labels.map(|label| label.words.into_iter().map(|word| word.word).collect()).collect())
    }

    /// The place of each text's best label. With `places`, those are the labels' places, and a
    /// tie goes to the lowest.
    fn predict<'py>(
        &self,
        py: Python<'py>,
        texts: Source,
        places: Option<Vec<usize>>,
        threads: usize,
    ) -> Result<Array<'py>> {
        let Some(places) = places else {
            return self
                .score(py, texts, 1, threads, |scorer, texts| Ok(scorer.label_indices(texts)));
        };
        let place = |prediction: &Prediction| {
            let (scores, best) = (prediction.scores(), prediction.label_index());
            let tied = places.iter().zip(scores).filter(|&(_, &score)| score == scores[best]);
            tied.fold(places[best], |lowest, (&place, _)| lowest.min(place))
        };
        self.score(py, texts, 1, threads, |scorer, texts| Ok(scorer.map(texts, place)))
    }

    fn probabilities<'py>(
        &self,
        py: Python<'py>,
        texts: Source,
        log: bool,
        threads: usize,
    ) -> Result<Array<'py>> {
        let width = self.learned.model()?.labels().len();
        self.score(py, texts, width, threads, |scorer, texts| {
            Ok(if log { scorer.log_probabilities(texts) } else { scorer.probabilities(texts) })
        })
    }

    fn typicality<'py>(
        &self,
        py: Python<'py>,
        texts: Source,
        threads: usize,
    ) -> Result<Array<'py>> {
        self.score(py, texts, 1, threads, |scorer, texts| Ok(scorer.typicality(texts)?))
    }

    /// The groups in the order met, and their probabilities.
    fn by_group<'py>(
        &self,
        py: Python<'py>,
        texts: &Column,
        groups: &Column,
        threads: usize,
    ) -> Result<(Vec<Group>, Array<'py>)> {
        let (groups, probabilities) = threads::run(py, threads, |stop| {
            let texts = Text::all(&texts.strings(None)?, stop);
            let scorer = Scorer::new(self.learned.model()?);
            let (mut found, mut probabilities) = (Vec::new(), Vec::new());
            let names = groups.strings(Some(""))?;
            for group in scorer.by_group(&texts, &group_keys(&names))? {
                probabilities.extend(group.prediction.probabilities());
                let name = names[group.first_row].to_owned();
                found.push((name, group.first_row, group.prediction.typicality()));
            }
            Ok((found, probabilities))
        })?;
        Ok((groups, batch::array(py, &probabilities)?))
    }

    /// The fields of an `Explanation`.
    fn explain<'py>(
        &self,
        py: Python<'py>,
        text: &str,
        against: Option<&str>,
        threads: usize,
    ) -> Result<Bound<'py, PyDict>> {
        let (why, plain, html) = threads::run(py, threads, |_| {
            let model = self.learned.model()?;
            let check = |rival| ExplainReport::check_rival(model, rival).map_err(Exception::value);
            against.into_iter().try_for_each(check)?;
            let report = ExplainReport::against(model, text, against);
            Ok((model.explain(text), report.plain(), report.html_fragment()))
        })?;
        let contributions = why.words.iter().flat_map(|word| word.contributions.iter().copied());
        let fields = PyDict::new(py);
        fields.set_item("label", why.prediction.label_index())?;
        fields.set_item("probability", why.prediction.probability())?;
        fields.set_item("typicality", why.prediction.typicality())?;
        fields.set_item("log_likelihood_ratio", why.prediction.log_likelihood_ratio())?;
        fields.set_item("nearest_other", why.prediction.nearest_other())?;
        fields.set_item("words", Vec::from_iter(why.words.iter().map(|word| word.text)))?;
        fields.set_item("contributions", batch::array(py, &Vec::from_iter(contributions))?)?;
        fields.set_item("base", batch::array(py, &why.base)?)?;
        let patterns = why.typography.iter().map(|own| &own.pattern);
        let typography = why.typography.iter().flat_map(|own| own.contributions.iter().copied());
        fields.set_item("patterns", Vec::from_iter(patterns))?;
        fields.set_item("typography", batch::array(py, &Vec::from_iter(typography))?)?;
        fields.set_item("text", plain)?;
        fields.set_item("html", html)?;
        Ok(fields)
    }

    /// The stretches, and their picture.
    fn scan<'t>(
        &self,
        py: Python<'_>,
        text: &'t str,
        threads: usize,
    ) -> Result<(Vec<Stretch<'t>>, String)> {
        threads::run(py, threads, |_| {
            let model = self.learned.model()?;
            let (scan, mut report) = (model.scan(text), ScanReport::new(model));
            report.add("", text, &scan);
            report.warn_of(
                Diagnostics::of_scans(model, &[text], std::slice::from_ref(&scan)).strangers(),
            );
            let stretches = scan.stretches.iter().map(|stretch| {
                let (words, part) = (&stretch.words, &text[stretch.bytes.clone()]);
                (words.start, words.end, stretch.line, stretch.label, stretch.probability, part)
            });
            Ok((stretches.collect(), report.html_fragment()))
        })
    }
}

impl Model {
    fn score<'py, T: Number>(
        &self,
        py: Python<'py>,
        mut texts: Source,
        width: usize,
        threads: usize,
        score: impl Fn(Scorer, &[Text]) -> Result<Vec<T>> + Sync,
    ) -> Result<Array<'py>> {
        let (scorer, texts) = (Scorer::new(self.learned.model()?), texts.open(py, threads)?);
        batch::score(py, &texts, width, threads, self.warm.load(Ordering::Relaxed), |texts| {
            score(scorer, texts).inspect(|_| self.warm.store(true, Ordering::Relaxed))
        })
    }
}

impl From<Learned> for Model {
    fn from(learned: Learned) -> Self {
        Self { learned, warm: AtomicBool::new(false) }
    }
}
