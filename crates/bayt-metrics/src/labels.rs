//! The two-way map between labels and their integer codes.

use foldhash::HashMap;

use crate::Error;

/// Labels, coded from 0 in the order in which they were first seen.
#[derive(Debug, Clone, Default)]
pub(crate) struct Labels {
    names: Vec<String>,
    codes: HashMap<String, u32>,
}

impl Labels {
    pub fn new(names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self, Error> {
        let mut labels = Self::default();
        for (position, name) in names.into_iter().enumerate() {
            if labels.code(name.as_ref()) as usize != position {
                return Err(Error::RepeatedLabel(name.as_ref().to_owned()));
            }
        }
        Ok(labels)
    }

    pub fn code(&mut self, name: &str) -> u32 {
        if let Some(&code) = self.codes.get(name) {
            return code;
        }
        let code = self.names.len() as u32;
        self.names.push(name.to_owned());
        self.codes.insert(name.to_owned(), code);
        code
    }

    pub fn check(&self, codes: impl IntoIterator<Item = u32>) -> Result<(), Error> {
        match codes.into_iter().find(|&code| code as usize >= self.names.len()) {
            Some(code) => Err(Error::UnknownCode(code)),
            None => Ok(()),
        }
    }

    pub fn name(&self, code: u32) -> String {
        self.names[code as usize].clone()
    }

    pub fn len(&self) -> usize {
        self.names.len()
    }
}
