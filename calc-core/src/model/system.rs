//! A cluster with all that its file can say.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::{Cluster, Extras, Modules, Release};

/// A [`Cluster`], whose fields are fixed, with the keys that the cluster file has gained since.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct System {
    pub cluster: Cluster,
    pub extras: Extras,
    /// From a file of its own, and in neither serialized form: it is large, and few pages need it.
    pub modules: Option<Arc<Modules>>,
}

impl System {
    pub fn new(cluster: Cluster, extras: Extras) -> Self {
        Self { cluster, extras, modules: None }
    }

    /// `None` if the version is not published.
    pub fn release(&self) -> Option<Release> {
        Release::read(self.scheduler.version.as_deref()?)
    }
}

impl From<Cluster> for System {
    fn from(cluster: Cluster) -> Self {
        Self::new(cluster, Extras::default())
    }
}

impl From<&Cluster> for System {
    fn from(cluster: &Cluster) -> Self {
        cluster.clone().into()
    }
}

impl Deref for System {
    type Target = Cluster;

    fn deref(&self) -> &Cluster {
        &self.cluster
    }
}

impl DerefMut for System {
    fn deref_mut(&mut self) -> &mut Cluster {
        &mut self.cluster
    }
}

/// The wasm's form has both parts. Text has the cluster's keys, among which the generator puts the extras.
impl Serialize for System {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match serializer.is_human_readable() {
            true => self.cluster.serialize(serializer),
            false => (&self.cluster, &self.extras).serialize(serializer),
        }
    }
}

impl<'de> serde::Deserialize<'de> for System {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match deserializer.is_human_readable() {
            true => Cluster::deserialize(deserializer).map(Self::from),
            false => <(Cluster, Extras)>::deserialize(deserializer).map(|(cluster, extras)| Self::new(cluster, extras)),
        }
    }
}
