//! Which texts go together.

use std::num::NonZeroUsize;

use bayt_cluster::{Options, Text};
use bayt_report::{ClusterReport, Report};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use crate::column::Column;
use crate::error::{Exception, Result};
use crate::threads;

/// A dict of the options, where `None` leaves one at its default.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Parameters {
    clusters: Option<NonZeroUsize>,
    distance: Option<String>,
    words: Option<NonZeroUsize>,
    evidence: Option<String>,
    stop_words: Option<Vec<String>>,
}

/// A dict of what was found. `json` has what the command prints.
#[derive(IntoPyObject)]
pub struct Found<'py> {
    json: String,
    nearest: Vec<usize>,
    /// Row by row, as `f32`.
    distances: Bound<'py, PyByteArray>,
    linkage: Vec<[f64; 4]>,
    support: Option<Vec<f64>>,
    map: Vec<[f64; 2]>,
    markers: Vec<Vec<String>>,
    newick: String,
    text: String,
    html: String,
    page: String,
}

/// Clusters texts, which must all have words. An empty label is none.
#[pyfunction]
pub fn cluster<'py>(
    py: Python<'py>,
    parameters: Parameters,
    texts: &Column,
    ids: Vec<String>,
    labels: Option<&Column>,
    threads: usize,
) -> Result<Found<'py>> {
    let mut options = Options::default();
    options.distance = parameters.distance.map_or(Ok(options.distance), |name| name.parse())?;
    options.evidence = parameters.evidence.map(|name| name.parse()).transpose()?;
    options.stop_words = parameters.stop_words.unwrap_or_default();
    (options.clusters, options.words, options.details) =
        (parameters.clusters, parameters.words, true);
    let report = threads::run(py, threads, |_| {
        let texts = texts.strings(None)?;
        let ids = if ids.is_empty() {
            (0..texts.len()).map(|row| row.to_string()).collect()
        } else {
            ids
        };
        let labels = labels.map_or(Ok(vec![""; texts.len()]), |labels| labels.strings(Some("")))?;
        for (what, length) in [("ids", ids.len()), ("labels", labels.len())] {
            if length != texts.len() {
                return Err(Exception::value(format!(
                    "there are {length} {what} for {} texts",
                    texts.len()
                )));
            }
        }
        let texts = Vec::from_iter(ids.iter().zip(texts).map(|(id, text)| Text::new(id, text)));
        let found = bayt_cluster::cluster(&texts, &options)?;
        if let Some(id) = found.empty.first() {
            return Err(Exception::value(format!("text {id} has no words")));
        }
        let labels = labels.into_iter().map(|label| Some(label).filter(|own| !own.is_empty()));
        Ok(ClusterReport::new("Texts", found, &Vec::from_iter(labels)))
    })?;

    let found = report.clustering();
    let (n, details) = (found.members.len(), found.details.clone().expect("they were asked for"));
    let distances = PyByteArray::new_with(py, n * n * size_of::<f32>(), |bytes| {
        let values = (0..n).flat_map(|member| found.distances(member));
        let cells = bytes.as_chunks_mut().0.iter_mut();
        cells.zip(values).for_each(|(cell, value)| *cell = value.to_ne_bytes());
        Ok(())
    })?;
    let linkage = found.tree.merges().iter().map(|merge| {
        [merge.children[0] as f64, merge.children[1] as f64, merge.height, merge.size as f64]
    });
    Ok(Found {
        json: report.json(),
        nearest: found.members.iter().map(|member| member.nearest).collect(),
        distances,
        linkage: linkage.collect(),
        support: details.support,
        map: details.map,
        markers: details.markers,
        newick: found.newick(),
        text: report.plain(),
        html: report.html_fragment(),
        page: report.html(),
    })
}

impl From<bayt_cluster::Error> for Exception {
    fn from(error: bayt_cluster::Error) -> Self {
        Self::value(error)
    }
}
