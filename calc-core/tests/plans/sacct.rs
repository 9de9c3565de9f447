use clusterbook_core::plan::Lifetime;
use clusterbook_core::plan::usage::{Problem, Question, Usage, report};
use proptest::prelude::*;

use crate::{LAB, cluster, date, exact, seeded};

const GPUS: &str = r#"
    partitions.gpu = { gpus = ["a100"], tariff = "gpu" }
    partitions.free = { tariff = "free" }
    tariffs.gpu = { currency = "credits", largest_of = [{ resource = "cpus", rate = 1 }, { resource = "gpu:a100", rate = 48 }] }
    tariffs.free.currency = "credits"
    funding.recorded_billing = true
"#;

fn read<T>(file: &str, text: &str, question: &Question, look: impl Fn(Usage) -> T) -> Result<T, Problem> {
    report(&cluster(file), text, question, date("2024-02-20")).map(look)
}

fn credits() -> Question<'static> {
    Question { currency: "credits", ..Question::default() }
}

#[track_caller]
fn total(file: &str, text: &str) -> String {
    read(file, text, &credits(), |usage| usage.total.to_string()).unwrap()
}

#[track_caller]
fn problem(file: &str, text: &str) -> (Option<usize>, String) {
    let problem = read(file, text, &credits(), |_| ()).unwrap_err();
    (problem.line, problem.message)
}

#[test]
fn the_same_job_costs_the_same_however_it_is_printed() {
    for text in [
        "JobID|AllocTRES|Elapsed\n7|cpu=2,mem=1.50G,node=1|1-01:00:00",
        "Elapsed|State|AllocTRES|JobIDRaw|\r\n1-01:00:00|CANCELLED by 123|cpu=2,energy=9|7|\r\n",
        "\u{feff}$ sacct -P | head\nsacct: verbose\n\n  JobID|AllocTRES|ElapsedRaw\n  7_3|cpu=2|90000\n$ ",
        "JobID|AllocTRES|Elapsed\n7|cpu=2|1-01:00:00\n7.batch|cpu=2|1-01:00:00\n7.0|cpu=2|00:10:00\n8_[1-9]||00:00:00",
        "JobID|AllocTRES|Elapsed\r7|cpu=2|1-01:00:00\r",
        "JobID|JobName|AllocTRES|Elapsed\n7|a|b|cpu=2|1-01:00:00",
        "JobID\tAllocTRES\tElapsed\n7\t\"cpu=2\"\t1-01:00:00\n\t\t\n",
        "JobID|AllocTRES|Elapsed\n7|cpu=2|1-01:00:00\n$ sacct -P | cat\nElapsed|JobID|AllocTRES\n1-01:00:00|7|cpu=2",
        "JobID,JobName,AllocTRES,Elapsed\r\n7,\"a,\"\"b\"\"\",\"cpu=2,node=1\",1-01:00:00\r\n,,,\r\n",
        "$ sacct -P -o JobID,Job\nName,AllocTRES,Elapsed\nJobID|JobName|AllocTRES|Elapsed\n7|a\"b|cpu=2|1-01:00:00",
        "JobID|AllocTRES|Elapsed\n7|cpu=2|1-01:00:00\n[me@login ~]$ sbalance | head",
        "JobID|State|AllocTRES|Elapsed\n7|RUNNING|cpu=2|01:00:00\n7|RUNNING|cpu=2|02:00:00\n7|FAILED|cpu=2|1-01:00:00",
        "JobID|State|AllocTRES|Elapsed\n7|REQUEUED|cpu=2|01:00:00\n7|RUNNING|cpu=2|1-00:00:00",
        "JobID|AllocTRES|Elapsed\n7+0|cpu=1|1-01:00:00\n7+1|cpu=1|1-01:00:00",
    ] {
        assert_eq!(total(LAB, text), "50", "{text}");
    }
}

#[test]
fn each_run_of_a_requeued_job_counts_and_a_later_look_at_one_run_replaces_the_earlier() {
    let text = "JobID|Start|AllocTRES|Elapsed\n7|2024-02-01T10:00:00|cpu=1|01:00:00\n\
                7|2024-02-02T10:00:00|cpu=1|02:00:00\n7|2024-02-02T10:00:00|cpu=1|04:00:00";
    assert_eq!(total(LAB, text), "5");
}

#[test]
fn jobs_are_grouped_by_user_and_state() {
    let text = "JobID|User|State|AllocTRES|Elapsed\n1|ann|CANCELLED by 123|cpu=1|01:00:00\n2|bo|TIMEOUT|cpu=8|01:00:00\n\
                3|ann|CANCELLED|cpu=2|01:00:00\n4|bo|OUT_OF_MEMORY|cpu=4|01:00:00";
    let groups = |usage: Usage| {
        let all = usage.by_user.iter().chain(&usage.by_state).chain(&usage.failed);
        all.map(|group| format!("{} {} {}", group.name, group.jobs, group.cost)).collect::<Vec<_>>()
    };
    let expected = ["bo 2 12", "ann 2 3", "TIMEOUT 1 8", "OUT_OF_MEMORY 1 4", "CANCELLED 2 3", "failed 2 12"];
    assert_eq!(read(LAB, text, &credits(), groups).unwrap(), expected);
}

#[test]
fn what_cannot_be_read_is_named_with_its_line() {
    let header = "JobID|AllocTRES|Elapsed\n";
    for (text, line, part) in [
        ("JobID|State\n7|FAILED".into(), Some(1), "no AllocTRES or Elapsed column"),
        ("7|cpu=2|01:00:00".into(), None, "no header line"),
        ("JobID,JobName,AllocTRES,Elapsed\n7,a,cpu=2,node=1,01:00:00".into(), Some(2), "the delimiter is a comma"),
        ("JobID#AllocTRES#Elapsed\n7#cpu=2#01:00:00".into(), None, "as its delimiter"),
        (format!("{header}7.0|cpu=2|01:00:00"), None, "these are steps"),
        ("JobID   Elapsed\n------- -------\n7 01:00:00".into(), None, "add -P"),
        (format!("{header}7|cpu=2,me\nm=4G|01:00:00"), Some(2), "cut or wrapped"),
        (format!("{header}8|cpu=2|01:00"), Some(2), "`01:00` is not an elapsed time"),
        ("J\0o\0b\0I\0D\0|\0".into(), None, "UTF-16"),
        ("{\n  \"jobs\": []\n}".into(), None, "JSON"),
        (format!("{header}7|cpu=two|01:00:00"), Some(2), "`cpu=two` is not"),
        (format!("{header}8.1E+06|cpu=2|01:00:00"), Some(2), "not a job ID"),
    ] {
        let (found, message) = problem(LAB, &text);
        assert!(found == line && message.contains(part), "{text}: {found:?} {message}");
    }
}

#[test]
fn an_odd_row_is_named_and_the_rest_is_priced() {
    for (row, cause) in [
        ("8|cpu=2|01:00", "`01:00` is not an elapsed time"),
        ("8|cpu=2|INVALID", "`INVALID` is not an elapsed time"),
        ("8148", "cut or wrapped"),
        ("8|cpu=2|01:00:00|x", "has 4 columns"),
        ("8|cpu=two|01:00:00", "`cpu=two` is not"),
        ("8.1E+06|cpu=2|01:00:00", "not a job ID"),
    ] {
        let text = format!("JobID|AllocTRES|Elapsed\n7|cpu=2|01:00:00\n{row}\n9|cpu=3|01:00:00");
        let look = |usage: Usage| (usage.total, usage.unpriced, usage.warnings.concat());
        let (total, unpriced, warning) = read(LAB, &text, &credits(), look).unwrap();
        assert_eq!((total, unpriced), (exact("5"), 1), "{row}");
        assert!(warning.contains("1 row, on line 3: ") && warning.contains(cause), "{warning}");
    }
}

#[test]
fn dates_that_were_reformatted_are_named_as_the_cause() {
    let text = "JobID|AllocTRES|Elapsed|Start\n7|cpu=2|01:00:00|03/02/2024 08:00";
    let question = Question { balance: Some(exact("9")), ..credits() };
    assert!(read(LAB, text, &question, |usage| usage.warnings.concat()).unwrap().contains("`03/02/2024 08:00`"));
}

#[test]
fn a_refill_is_promised_only_to_an_account_that_gets_one() {
    let refills = |command: &str, account: &str| {
        let text = format!("{command}\nJobID|Account|AllocTRES|Elapsed\n7|{account}|cpu=1|01:00:00");
        let question = Question { balance: Some(exact("900")), days: Some(9), ..credits() };
        read(LAB, &text, &question, |usage| usage.forecast.unwrap().dates.refills).unwrap()
    };
    assert_eq!([refills("", "a-q"), refills("sacct --accounts=a-q", "")], [Some(date("2024-04-01")); 2]);
    for (command, account) in [("", ""), ("", "a-grant"), ("sacct -A a-grant", ""), ("sacct -A a-q,a-grant", "")] {
        assert_eq!(refills(command, account), None, "{command} {account}");
    }
}

#[test]
fn one_of_a_unit_is_singular() {
    let text = "JobID|AllocTRES|Elapsed\n7|cpu=1|01:00:00";
    assert_eq!(read(LAB, text, &credits(), |usage| usage.headline).unwrap(), "1 job cost 1 credit");
}

#[test]
fn recorded_billing_is_the_rate_only_where_the_data_says_so() {
    let text = "JobID|Partition|AllocTRES|Elapsed\n7|gpu|billing=60,cpu=2,gres/gpu:a100=1,gres/gpu=1|01:00:00\n\
                8|free|billing=9,cpu=9|01:00:00";
    assert_eq!(total(GPUS, text), "60");
    assert_eq!(total(&GPUS.replace("true", "false"), text), "48");
}

#[test]
fn a_column_on_which_the_price_depends_is_asked_for() {
    let text = "JobID|AllocTRES|Elapsed\n7|cpu=2|01:00:00";
    assert!(problem(GPUS, text).1.contains("no Partition column"));
    let discounted = format!("qos.low.factor = 0.5\n{LAB}");
    assert!(problem(&discounted, text).1.contains("no QOS column"));
    assert_eq!(total(&discounted, "JobID|QOS|AllocTRES|Elapsed\n7|low|cpu=2|01:00:00"), "1");
}

#[test]
fn an_unknown_gpu_or_partition_is_reported_and_never_priced_at_zero() {
    let text =
        "JobID|Partition|AllocTRES|Elapsed\n7|gpu|cpu=2,gres/gpu:b200=1,gres/gpu=1|01:00:00\n8|old|cpu=2|01:00:00";
    let (unpriced, warnings) = read(GPUS, text, &credits(), |usage| (usage.unpriced, usage.warnings.concat())).unwrap();
    assert!(unpriced == 2 && warnings.contains("line 2: GPU type `b200`") && warnings.contains("`old`"), "{warnings}");
}

#[test]
fn tacc_charges_whole_nodes_for_a_minimum_time_whatever_slurm_bills() {
    let tacc = include_str!("../fixtures/charging/tacc.toml");
    let text = "JobID|Partition|AllocTRES|Elapsed\n7|rate3|billing=448,cpu=448,node=4|00:05:00";
    assert_eq!(read(tacc, text, &Question { currency: "SU", ..credits() }, |usage| usage.total), Ok(exact("3")));
}

#[test]
fn the_days_covered_come_from_the_command_or_else_run_from_the_first_job_to_today() {
    let rows = "JobID|AllocTRES|Elapsed|Start|End\n7|cpu=1|01:00:00|2024-02-03T23:30:00|2024-02-04T00:30:00\n\
                8||00:00:00|None|Unknown";
    for (command, days) in [
        ("", 17),
        ("$ sacct -P -S 2024-02-01 -E 2024-02-11", 10),
        ("$ sacct --starttime=2024-02-01T00:00 \\\n -P", 19),
        ("$ sacct -S2024-02-10 --end 2024-12-31", 10),
        ("$ sacct -S now-90days", 90),
        ("$ sacct -PXS now-4weeks -E now-7days", 21),
        ("$ sacct -S 0201 -E now", 19),
        ("$ sacct -S 01/21/24", 30),
        ("$ sacct -S $(date -d yesterday +%F)", 17),
    ] {
        assert_eq!(
            read(LAB, &format!("{command}\n{rows}"), &credits(), |usage| usage.days),
            Ok(Some(days)),
            "{command}"
        );
    }
}

#[test]
fn the_balance_is_set_against_the_next_refill_across_a_leap_day() {
    // 10 credits a day, with 41 days to go from 20 February 2024.
    let forecast = |balance| {
        let lifetime = Lifetime { kind: Some("quarterly".into()), ..Lifetime::default() };
        let question = Question { balance: Some(exact(balance)), days: Some(10), lifetime, ..credits() };
        read(LAB, "JobID|AllocTRES|Elapsed\n7|cpu=100|01:00:00", &question, |usage| usage.forecast.unwrap().headline)
            .unwrap()
    };
    assert_eq!(forecast("100"), "The balance runs out on 2024-03-01, 31 days before the refill on 2024-04-01");
    assert_eq!(forecast("409"), "The balance runs out on 2024-03-31, 1 day before the refill on 2024-04-01");
    assert_eq!(forecast("410"), "The balance lasts until the refill on 2024-04-01");
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn no_text_panics(pieces in prop::collection::vec(prop::sample::select(&[
        "\nJobID|AllocTRES|Elapsed\n", "\nJobName|JobID|Start|ElapsedRaw|AllocTRES\n", "|", "|", "\n", "7", "\n7|", ".", "é", "cpu=", "K",
        "cpu=18446744073709551615|", "mem=9P,", "01:00:00", "99999999999999-00:00:00", " -S ", "2024-02-30", "9999-12-31",
    ][..]), 0..14)) {
        let question = Question { balance: Some(exact("1")), ..credits() };
        if let Err(problem) = read(LAB, &pieces.concat(), &question, |usage| usage.job_sheet(5)) {
            prop_assert!(problem.line.is_none_or(|line| line <= pieces.concat().lines().count()));
        }
    }
}
