use crate::model::{Cluster, Named};
use crate::units::{Exact, ParseError, Period, Size};

/// Something that an allocation gives. Compute is counted in its currency, and storage in bytes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Resource<'a> {
    Compute(&'a str),
    Storage(&'a str),
}

impl<'a> Resource<'a> {
    /// Every currency, then every storage tier that is granted or sold.
    pub fn all(cluster: &'a Cluster) -> Vec<Self> {
        let funding = &cluster.funding;
        let awards = funding.tiers.values().chain(&funding.class).map(|award| &award.storage);
        let lists = awards.chain(funding.products.values().map(|product| &product.storage));
        let tiers = cluster.storage.names().into_iter().filter(|key| lists.clone().any(|list| list.get(key).is_some()));
        cluster.currencies().into_iter().map(Self::Compute).chain(tiers.map(Self::Storage)).collect()
    }

    pub fn key(self) -> &'a str {
        match self {
            Self::Compute(key) | Self::Storage(key) => key,
        }
    }

    pub fn name(self, cluster: &Cluster) -> String {
        match self {
            Self::Compute(_) if cluster.currencies().len() == 1 => "Compute".into(),
            Self::Compute(currency) => currency.into(),
            Self::Storage(key) => cluster.storage_name(key).into(),
        }
    }

    /// What amounts are counted in.
    pub fn unit(self) -> &'a str {
        match self {
            Self::Compute(currency) => currency,
            Self::Storage(_) => "bytes",
        }
    }

    /// How much of this an award or a product gives.
    pub fn among(self, compute: &Named<Exact>, storage: &Named<Size>) -> Exact {
        match self {
            Self::Compute(currency) => compute.get(currency).copied().unwrap_or_default(),
            Self::Storage(key) => storage.get(key).map_or(0, |size| size.bytes()).into(),
        }
    }

    pub fn show(self, cluster: &Cluster, amount: Exact) -> String {
        match self {
            Self::Compute(currency) => cluster.funding.quote(amount, currency),
            Self::Storage(_) => Size::from_bytes(amount.ceil()).to_string(),
        }
    }

    /// As `show`, for a sentence that does not name the resource: "50 kSU", "1 TB of Scratch".
    pub fn phrase(self, cluster: &Cluster, amount: Exact) -> String {
        match self {
            Self::Compute(_) => self.show(cluster, amount),
            Self::Storage(_) => format!("{} of {}", self.show(cluster, amount), self.name(cluster)),
        }
    }

    /// Reads an hourly rate, with or without the unit that answers show: `96`, `96 SU/h`, `96 SU per hour`.
    pub fn read_rate(self, cluster: &Cluster, text: &str) -> Result<Exact, ParseError> {
        self.read(cluster, before_time(text, &["h", "hr", "hour"]).unwrap_or(text))
    }

    /// Reads the amount for one `period`. Text that names another is converted: `50 kSU/quarter` is 200 kSU a year.
    pub fn read_for(self, cluster: &Cluster, text: &str, period: Period) -> Result<Exact, ParseError> {
        let periods = [Period::Month, Period::Quarter, Period::HalfYear, Period::Year];
        let named = periods.into_iter().find_map(|named| Some((before_time(text, &[named.name()])?, named)));
        let (amount, named) = named.filter(|_| matches!(self, Self::Compute(_))).unwrap_or((text, period));
        Ok(self.read(cluster, amount)? * Exact::ratio(period.months(), named.months()))
    }

    /// Reads `5000`, `5,000 SU`, `5k` or `5 kSU` as compute, and `2 TB` as storage.
    pub fn read(self, cluster: &Cluster, text: &str) -> Result<Exact, ParseError> {
        let Self::Compute(currency) = self else { return Ok(text.parse::<Size>()?.bytes().into()) };
        let wrong = || ParseError(format!("`{}` is not an amount such as 5000 or 5k {currency}", text.trim()));
        if text.trim_start().starts_with(['-', '−']) {
            return Err(ParseError(format!("`{}` is below zero: give 0 if there is nothing", text.trim())));
        }
        let (number, unit) = text.split_at(text.find(|c: char| c.is_ascii_alphabetic()).unwrap_or(text.len()));
        let number: Exact = number.parse().map_err(|error| if number.contains(',') { error } else { wrong() })?;
        let (unit, currency) = (unit.trim().to_ascii_lowercase(), currency.to_ascii_lowercase());
        let thousands = cluster.funding.thousands.get(self.key()).is_some_and(|name| name.eq_ignore_ascii_case(&unit));
        let singular = currency.strip_suffix('s').unwrap_or(&currency);
        let prefix = unit.strip_suffix('s').unwrap_or(&unit).strip_suffix(singular).unwrap_or(&unit);
        match prefix.trim() {
            prefix if thousands || prefix == "k" => Ok(number * 1000.into()),
            "m" => Ok(number * 1_000_000.into()),
            "" => Ok(number),
            _ => Err(wrong()),
        }
    }
}

/// What stands before `/h`, `per hour` or `an hour`, where `names` spell the time.
fn before_time<'a>(text: &'a str, names: &[&str]) -> Option<&'a str> {
    let (before, time) = text.trim_end().rsplit_once(['/', ' '])?;
    let amount = match &text[before.len()..] {
        rest if rest.starts_with('/') => Some(before),
        _ => ["/", " per", " an", " a", " each"].iter().find_map(|per| before.trim_end().strip_suffix(per)),
    };
    amount.filter(|_| names.iter().any(|name| name.eq_ignore_ascii_case(time)))
}
