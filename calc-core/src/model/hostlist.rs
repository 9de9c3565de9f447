//! Slurm's lists of node names: `gpu[01-04,07],fat1`.

use crate::units::digits;

/// More names than any cluster has nodes.
const MAX_NAMES: usize = 1 << 20;

/// Splits at the commas that are outside brackets of either kind.
pub fn split(list: &str) -> impl Iterator<Item = &str> {
    let mut inside = false;
    let parts = list.split(move |c| {
        inside = matches!(c, '[' | '(') || inside && !matches!(c, ']' | ')');
        c == ',' && !inside
    });
    parts.filter(|part| !part.is_empty())
}

pub fn expand(list: &str) -> Option<Vec<String>> {
    let mut all = Vec::new();
    for pattern in split(list) {
        let mut names = vec![String::new()];
        let mut rest = pattern;
        while let Some((stem, after)) = rest.split_once('[') {
            let (ranges, after) = after.split_once(']')?;
            let numbers = numbers(ranges, MAX_NAMES.saturating_sub(all.len()) / names.len())?;
            names = names.iter().flat_map(|name| numbers.iter().map(move |n| format!("{name}{stem}{n}"))).collect();
            rest = after;
        }
        all.extend(names.into_iter().map(|name| name + rest));
    }
    Some(all)
}

fn numbers(ranges: &str, most: usize) -> Option<Vec<String>> {
    let mut numbers = Vec::new();
    for range in ranges.split(',') {
        let (low, high) = range.split_once('-').unwrap_or((range, range));
        let width = low.len().min(20);
        let (low, high) = (digits(low)?, digits(high)?);
        if high.checked_sub(low)? >= most.saturating_sub(numbers.len()) as u64 {
            return None;
        }
        numbers.extend((low..=high).map(|number| format!("{number:0width$}")));
    }
    Some(numbers)
}

/// A name without the number that ends it, and that number.
pub fn stem_and_number(name: &str) -> (&str, &str) {
    name.split_at(name.trim_end_matches(|c: char| c.is_ascii_digit()).len())
}

pub fn compress(names: &[&str]) -> String {
    let mut names: Vec<_> = names.iter().map(|name| stem_and_number(name)).collect();
    names.sort_by_key(|(stem, number)| (*stem, number.len(), *number));
    let follows = |(_, a): &(&str, &str), (_, b): &(&str, &str)| {
        digits(a).is_some_and(|number| format!("{:0width$}", number.saturating_add(1), width = a.len()) == *b)
    };
    let range = |run: &[(&str, &str)]| match run {
        [(_, first), .., (_, last)] => format!("{first}-{last}"),
        _ => run[0].1.to_owned(),
    };
    let pattern = |alike: &[(&str, &str)]| match alike {
        [(stem, number)] => format!("{stem}{number}"),
        _ => format!("{}[{}]", alike[0].0, alike.chunk_by(follows).map(range).collect::<Vec<_>>().join(",")),
    };
    names.chunk_by(|a, b| a.0 == b.0 && !a.1.is_empty()).map(pattern).collect::<Vec<_>>().join(",")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_survives_expanding_and_compressing() {
        for list in ["fat,fat1,gpu[01-04,07]", "n[8-11]", "n[098-101]", "r1n[1-2],r2n[1-2]"] {
            let names = expand(list).expect(list);
            assert_eq!(compress(&names.iter().map(String::as_str).collect::<Vec<_>>()), list);
        }
    }

    #[test]
    fn several_brackets_multiply() {
        assert_eq!(expand("r[1-2]n[1,3]-ib").expect("a list"), ["r1n1-ib", "r1n3-ib", "r2n1-ib", "r2n3-ib"]);
    }

    #[test]
    fn broken_and_endless_lists_are_refused() {
        for list in ["n[1-", "n[4-1]", "n[a]", "n[0-99999999999]", "n[0-9999]m[0-9999]"] {
            assert_eq!(expand(list), None, "{list}");
        }
    }
}
