//! The pages' files as a build read them, so that the next need not read them again.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use crate::diagnostic::Source;
use crate::disk::Stamp;

/// Lustre keeps times in whole seconds, so a file that is newer than this may change again and keep its stamp.
const SETTLED_AFTER: Duration = Duration::from_secs(2);

pub struct Texts {
    read_at: SystemTime,
    by_file: HashMap<String, (Stamp, Arc<Source>)>,
}

impl Texts {
    /// Call it before the files are read.
    pub fn new() -> Self {
        Self { read_at: SystemTime::now(), by_file: HashMap::new() }
    }

    pub fn keep(&mut self, file: String, stamp: Stamp, source: Arc<Source>) {
        if stamp.modified.is_some_and(|time| self.read_at.duration_since(time).is_ok_and(|age| age > SETTLED_AFTER)) {
            self.by_file.insert(file, (stamp, source));
        }
    }

    pub fn get(&self, file: &str, stamp: Stamp) -> Option<Arc<Source>> {
        self.by_file.get(file).filter(|(kept, _)| *kept == stamp).map(|(_, source)| Arc::clone(source))
    }
}
