//! Which partition and QoS suit a job.

mod advice;
mod candidate;
mod headroom;
mod interactive;
mod offer;
mod queues;
mod quote;
mod rank;
mod route;
mod size;
mod suit;
mod worded;

pub use advice::{Advice, Drawback, LISTED_IN_FULL, PassedOver, advise, best_of};
pub use candidate::Candidate;
pub use headroom::bound_headroom;
pub use interactive::Interactive;
pub use offer::Offer;
pub use queues::queues;
pub use quote::{Quote, quote};
pub use worded::{Choice, Fit, Suggestion, best_among, best_usable, fit, fit_among};
