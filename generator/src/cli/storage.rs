//! `clusterbook storage`

use clusterbook_core::job::Verdict;
use clusterbook_core::model::{Named, money};
use clusterbook_core::storage::{self, Answer, Ask, Draft};
use clusterbook_core::units::{Date, ParseError, Size};

use super::Outcome;
use super::planning::{Target, Text, Today, days, misuse, one_of};

/// Say how much storage can be had, for how long, and at what price
#[derive(clap::Args)]
#[command(after_help = "Examples:
  clusterbook storage nexus --size 3TB
  clusterbook storage nexus --days 60 --other 1TBx90 --field name=corpus
  clusterbook storage zaratan --size 5TB --tier shell")]
pub struct Args {
    #[command(flatten)]
    target: Target,
    /// The size wanted, such as 3TB or 500GB. Omitted, it is the most that --days allows
    #[arg(long, required_unless_present = "days", value_parser = size)]
    size: Option<Size>,
    /// The days wanted. Omitted, they are the most that --size allows
    #[arg(long, value_name = "N", value_parser = days)]
    days: Option<u64>,
    /// A key of the cluster's [storage]; by default, the one that is applied for or bought
    #[arg(long, value_name = "NAME")]
    tier: Option<String>,
    /// The first day; today by default
    #[arg(long, value_name = "DATE")]
    start: Option<Date>,
    /// Another project of yours under the same budget, such as 1TBx90. Repeat it for each
    #[arg(long, value_name = "SIZExDAYS", value_parser = other)]
    other: Vec<(Size, u64)>,
    /// What your sponsor has active for other people
    #[arg(long, value_name = "SIZE")]
    sponsored: Option<Size>,
    /// A field of the request e-mail, such as name=corpus. Repeat it for each
    #[arg(long, value_name = "KEY=TEXT", value_parser = field)]
    field: Vec<(String, String)>,
    #[command(flatten)]
    today: Today,
}

fn size(text: &str) -> Result<Size, ParseError> {
    Some(text.parse()?).filter(|size| *size > Size::default()).ok_or_else(|| ParseError("give more than 0".into()))
}

fn other(text: &str) -> Result<(Size, u64), String> {
    let (size, length) = text.split_once('x').ok_or("give a size and days, as in 1TBx90")?;
    Ok((size.parse().map_err(|error: ParseError| error.0)?, days(length)?))
}

fn field(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(key, value)| (key.into(), value.into())).ok_or("give a key and text, as in name=corpus")
}

#[derive(serde::Serialize)]
struct Reply {
    #[serde(flatten)]
    answer: Answer,
    request: Option<Draft>,
}

pub fn run(args: Args) -> Outcome {
    let cluster = args.target.load()?;
    let key = match &args.tier {
        Some(typed) => one_of("storage tier", typed, &cluster.storage.names())?,
        None => storage::usual_tier(&cluster).unwrap_or_default(),
    };
    let request = cluster.storage.get(key).and_then(|tier| tier.request.as_ref());
    let asked: Vec<&str> = request.into_iter().flat_map(storage::asked_fields).map(|(key, _)| key).collect();
    let mut given = Named::default();
    for (key, text) in args.field {
        given.insert(one_of("field of the request", &key, &asked)?, text);
    }
    let sponsored = args.sponsored.unwrap_or_default();
    let ask = Ask { size: args.size, days: args.days, start: args.start, others: args.other, sponsored };
    let answer = storage::assess(&cluster, key, &ask, args.today.date());
    let is_priced = cluster.storage.get(key).is_some_and(|tier| storage::is_priced(&cluster, key, tier));
    if is_priced && answer.bytes.is_none() {
        return Err(misuse("the price depends on the size", "add --size"));
    }
    let reply = Reply { request: storage::draft_from(&cluster, &answer, args.start, &given), answer };
    args.target.print(&reply, || describe(&reply, cluster.storage_name(key)))?;
    Ok(super::status(reply.answer.verdict == Verdict::Fits))
}

fn describe(Reply { answer, request }: &Reply, tier: &str) -> Text {
    let refused = answer.verdict == Verdict::Rejected;
    let text = Text::new(answer.verdict == Verdict::Fits, &answer.headline)
        .lines("Because      ", answer.reasons.iter().map(|reason| &reason.message))
        .lines("Storage      ", Some(tier).filter(|tier| !tier.is_empty()))
        .lines("Working      ", &answer.working)
        .lines(
            "Most days    ",
            answer.max_days.value().filter(|days| refused && *days > 0).map(|days| days.to_string()),
        )
        .lines(
            "Largest size ",
            answer.max_bytes.value().filter(|bytes| *bytes > 0).map(|bytes| Size::from_bytes(bytes).to_string()),
        )
        .lines("A year       ", answer.cost.as_ref().map(|cost| money(cost.per_year, &cost.unit)))
        .lines("Ends on      ", answer.end.map(|end| format!("{end}, if it starts on {}", answer.start)))
        .lines("Not checked  ", &answer.unchecked);
    let Some(draft) = request else { return text };
    let head = [format!("To: {}", draft.to), format!("Subject: {}", draft.subject), String::new()];
    let lines: Vec<&str> = head.iter().map(String::as_str).chain(draft.body.lines()).collect();
    text.lines("Note         ", &draft.reminders).section("The request", &lines)
}
