//! A justification to paste into an application, and its figures for a spreadsheet.

use super::super::sheet::markdown_text;
use super::super::{Resource, Sheet};
use super::{Class, Plan, PricedJob};
use crate::model::Cluster;
use crate::units::{Exact, Size};

impl Plan {
    pub fn markdown(&self, cluster: &Cluster) -> String {
        let sheets = [self.sheets(cluster), self.period_sheets(cluster)].concat();
        markdown(&format!("Resource justification for {}", cluster.name), [&self.working, &self.warnings], &sheets)
    }

    pub fn csv(&self, cluster: &Cluster) -> String {
        let mut csv = Csv::of(&self.jobs);
        for (resource, each) in self.by_resource(cluster) {
            let parts = [
                ("Need", each.need),
                ("Held", each.held),
                ("Apply for", each.apply),
                ("Buy", each.buy),
                ("Not covered", each.uncovered),
            ];
            parts.into_iter().for_each(|(section, amount)| csv.amount(cluster, section, resource, amount));
        }
        let money = self.money.as_deref().unwrap_or_default();
        for purchase in &self.purchases {
            for item in &purchase.items {
                let each = (item.units, item.price / item.units);
                csv.row(["Purchase", &item.name, &purchase.months], Some(each), item.price, money);
            }
        }
        if self.price > Exact::ZERO {
            csv.row(["Price", "Year", ""], None, self.price, money);
        }
        csv.0
    }
}

impl Class {
    pub fn markdown(&self, cluster: &Cluster) -> String {
        let title = format!("Class allocation on {}", cluster.name);
        markdown(&title, [&self.working, &self.warnings], &self.sheets(cluster))
    }

    pub fn csv(&self, cluster: &Cluster) -> String {
        let mut csv = Csv::of(&self.jobs);
        for (resource, each) in self.by_resource(cluster) {
            csv.amount(cluster, "Need", resource, each.need);
            csv.amount(cluster, "Usual award", resource, each.award);
        }
        csv.0
    }
}

fn markdown(title: &str, [working, warnings]: [&Vec<String>; 2], sheets: &[Sheet]) -> String {
    let mut blocks = vec![format!("# {}\n", markdown_text(title)), markdown_text(&working.join(" ")) + "\n"];
    blocks.extend(warnings.iter().map(|warning| format!("Note: {}\n", markdown_text(warning))));
    blocks.extend(sheets.iter().map(Sheet::markdown));
    blocks.join("\n")
}

struct Csv(String);

impl Csv {
    fn of(jobs: &[PricedJob]) -> Self {
        // Without the byte order mark, Excel reads UTF-8 as the local code page.
        let mut csv = Self("\u{feff}Section,Item,Detail,Count,Each,Total,Unit\r\n".into());
        for job in jobs {
            csv.row(["Jobs", &job.name, &job.detail()], Some((job.count.into(), job.each)), job.total, &job.unit);
        }
        csv
    }

    fn amount(&mut self, cluster: &Cluster, section: &str, resource: Resource, amount: Exact) {
        let (amount, unit) = match resource {
            Resource::Compute(currency) => (amount, currency),
            Resource::Storage(_) => (amount / Size::TB.bytes().into(), "TB"),
        };
        self.row([section, &resource.name(cluster), ""], None, amount, unit);
    }

    fn row(&mut self, labels: [&str; 3], count_and_each: Option<(Exact, Exact)>, total: Exact, unit: &str) {
        let number = |number: Exact| number.rounded(6).replace(',', "");
        let (count, each) = count_and_each.map(|(count, each)| (number(count), number(each))).unwrap_or_default();
        self.0 += &format!("{},{count},{each},{},{}\r\n", labels.map(text).join(","), number(total), text(unit));
    }
}

/// A quoted cell. An apostrophe leads whatever a spreadsheet would take for a formula, a number, a date or a truth.
fn text(cell: &str) -> String {
    let lower = cell.trim().to_ascii_lowercase();
    let converted = lower.starts_with(['=', '+', '-', '@'])
        || matches!(lower.as_str(), "true" | "false" | "#n/a")
        || lower.starts_with('#') && lower.ends_with(['!', '?'])
        || is_number_or_date(&lower);
    format!("\"{}{}\"", if converted { "'" } else { "" }, cell.replace('"', "\"\"").replace(char::is_control, " "))
}

/// `007`, `1e5`, `1-2`, `march1` and `3 pm` are; `t4`, `decoder 2` and `#1` are not.
fn is_number_or_date(lower: &str) -> bool {
    const MONTHS: &str = "january february march april may june july august september october november december";
    let is_digit = |c: char| c.is_ascii_digit();
    let of_a_value = |word: &str| match word {
        "e" | "t" => lower.starts_with(|c| is_digit(c) || c == '.') && lower.ends_with(is_digit),
        "am" | "pm" => lower.starts_with(is_digit),
        _ => MONTHS.split(' ').any(|month| word == month || word == &month[..3]) || word == "sept",
    };
    let mut words = lower.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    lower.contains(is_digit) && !lower.contains(['#', '_']) && words.all(of_a_value)
}
