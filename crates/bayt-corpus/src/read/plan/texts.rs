//! The table that some files make, if each is one text.

use std::path::Path;

use super::{
    Plan,
    catalogue::Catalogue,
    folder::{self, Entry},
    layout::Layout,
    names::key,
};
use crate::{
    Columns, ErrorKind, Need, ReadOptions, Result,
    error::{InFile, quote},
};

/// The columns that every text has.
const OWN: [&str; 2] = ["id", "text"];

/// Each file with its cells after the id and the text, and the plan for them.
pub(crate) struct Texts {
    pub files: Vec<(Entry, Vec<String>)>,
    pub plan: Plan,
}

impl Texts {
    /// Labels come from the catalogue if it has any, and else from the files' folders or names.
    pub fn new(
        root: &Path,
        mut files: Vec<Entry>,
        catalogue: Option<Catalogue>,
        options: &ReadOptions,
        columns: &Columns,
    ) -> Result<Self> {
        let (mut options, mut names) = (options.clone(), Vec::from(OWN.map(String::from)));
        let given = options.id_column.as_deref();
        let catalogue = catalogue
            .filter(|table| !(columns.is_background && table.is_about_other_files(&files, given)));
        let mut reasons = Vec::new();
        let mut in_catalogue = Err(None);
        if let Some(catalogue) = &catalogue {
            let is_taken = |name: &str| OWN.contains(&&*key(name));
            let rename = |name: &String| {
                if is_taken(name) { format!("metadata:{name}") } else { name.clone() }
            };
            names.extend(catalogue.names.iter().map(rename));
            let only_label = Columns::new(Need::Unused, Need::Required, Need::Unused);
            in_catalogue = match Layout::new(catalogue.names.clone(), &options, &only_label) {
                Err(kind @ ErrorKind::NoColumn { .. })
                    if options.label_column.as_ref().is_none_or(|it| it == "label") =>
                {
                    Err(Some(kind.of(&catalogue.name)))
                }
                found => Ok(found.ok().and_then(|layout| layout.label)),
            };
        }
        let mut labels = Vec::new();
        match in_catalogue {
            Ok(Some(column)) if columns.label == Need::Optional => {
                options.label_column = Some(names[OWN.len() + column].clone());
            }
            Ok(_) => {}
            Err(missing) => {
                let found = folder::labels(root, &mut files, &options, columns.label);
                if let Some((found, whence)) = found.map_err(|error| missing.unwrap_or(error))? {
                    if let Some(table) =
                        catalogue.as_ref().filter(|_| columns.label == Need::Required)
                    {
                        let name = &table.name;
                        tracing::warn!(
                            "{name}: found no column of labels, so a text's label is {whence}"
                        );
                    }
                    reasons.push(format!("a text's label is {whence}"));
                    names.push("label".to_owned());
                    labels = found;
                }
            }
        }

        let mut rows = vec![Some(Vec::new()); files.len()];
        if let Some(catalogue) = &catalogue {
            let (column, found) = catalogue.join(&files, options.id_column.as_deref())?;
            let column = quote(&catalogue.names[column]);
            reasons
                .push(format!("the files are named in the {column} column of {}", catalogue.name));
            rows = found.into_iter().map(|row| Some(catalogue.rows[row?].clone())).collect();
        }
        let mut labels = labels.into_iter();
        let files = Vec::from_iter(files.into_iter().zip(rows).filter_map(|(file, row)| {
            let label = labels.next();
            if row.is_none() {
                tracing::warn!("skipped {}, which describes the corpus", file.path.display());
            }
            Some((file, Vec::from_iter(row?.into_iter().chain(label))))
        }));

        let mut layout = Layout::new(names, &options, columns);
        if let (Err(ErrorKind::NoColumn { advice, .. }), None) = (&mut layout, &catalogue) {
            *advice = "files get other columns from a table that --metadata names".to_owned();
        }
        let name = catalogue.map_or(root.to_string_lossy(), |it| it.name.into());
        let mut plan = Plan::new(layout.in_file(&name)?);
        plan.has_files = true;
        reasons.into_iter().for_each(|reason| plan.because(reason));
        plan.because(format_args!("{} file(s), each one text", files.len()));
        Ok(Self { files, plan })
    }
}
