//! Why a job waits, on Slurm's own list of reasons and on what a real Slurm printed.

use clusterbook_core::pending::{Explanation, Outlook, explain, families};
use clusterbook_core::{Cluster, System};

use crate::recordings;
use crate::support::{assert_contains, root};

fn fixture(name: &str) -> String {
    std::fs::read_to_string(root().join("tests/fixtures").join(name)).unwrap()
}

fn shipped(id: &str) -> System {
    recordings::shipped(id).into()
}

#[track_caller]
fn only(cluster: &System, text: &str) -> Explanation {
    let mut found = explain(cluster, text);
    assert_eq!(found.len(), 1, "{text}: {found:#?}");
    found.remove(0)
}

fn is_unknown(explanation: &Explanation) -> bool {
    explanation.meaning.starts_with("This is not one of Slurm's")
}

/// The recorder's cluster, as far as these tests need it.
fn recorded() -> System {
    let file = r#"complete = true
        partitions.standard.max_time = "7-00:00:00"
        partitions.gpu.deny_qos = ["small"]
        qos = { normal = {}, small = { per_user = { mem = "8G" } } }"#;
    let mut cluster: Cluster = toml::from_str(file).unwrap();
    cluster.apply_defaults("lab");
    cluster.into()
}

#[test]
fn every_reason_code_of_slurm_26_05_is_explained_in_every_form_and_is_in_the_guide() {
    let (cml, codes) = (shipped("cml"), fixture("pending/reasons-26.05.txt"));
    let listed: Vec<&str> = families(&cml).into_iter().flat_map(|family| family.codes).collect();
    assert_eq!(codes.lines().count(), 216);
    for code in codes.lines() {
        let alone = only(&cml, code);
        assert!(!is_unknown(&alone) && listed.contains(&code), "{code}");
        for text in [
            format!("  77  dpart  Priority  ann PD  0:00  1 ({code})"),
            format!("77 dpart default PENDING {code}"),
            format!("JobId=77 JobName=x\n Priority=1\n JobState=PENDING Reason={code} Dependency=(null)"),
        ] {
            let found = only(&cml, &text);
            assert_eq!((&found.meaning, &found.jobs[..]), (&alone.meaning, &["77".to_owned()][..]), "{text}");
        }
    }
}

#[test]
fn every_recorded_error_is_explained() {
    let cml = shipped("cml");
    for error in fixture("pending/errors.jsonl").lines().map(|line| serde_json::from_str::<String>(line).unwrap()) {
        let found = explain(&cml, &error);
        assert!(!found.is_empty() && found.iter().all(|it| it.outlook == Outlook::Refused), "{error}: {found:#?}");
        // A submit filter's own words come before "Unspecified error".
        assert_eq!(found.iter().any(is_unknown), error.contains("Unspecified error"), "{error}: {found:#?}");
    }
}

#[test]
fn no_recorded_job_that_could_never_start_is_told_only_to_wait() {
    let (cml, mut seen) = (shipped("cml"), std::collections::BTreeSet::new());
    for name in [recordings::REFERENCE, recordings::STUDIED, recordings::HELD_OUT].map(recordings::names_in).concat() {
        seen.extend(recordings::jobs(&name).into_iter().filter_map(|job| Some((job.verdict, job.why?))));
    }
    assert!(seen.len() > 50);
    for (verdict, why) in seen.into_iter().filter(|(verdict, why)| verdict != "fits" && why != "Resources") {
        let found = explain(&cml, &if verdict == "rejected" { format!("sbatch: error: {why}") } else { why.clone() });
        assert!(found.iter().any(|it| it.outlook != Outlook::Clears && !is_unknown(it)), "{why}: {found:#?}");
    }
}

#[test]
fn a_real_queue_is_explained_row_by_row() {
    for release in ["22.05", "26.05"] {
        let found = explain(&recorded(), &fixture(&format!("sacct/{release}/squeue.txt")));
        let found: Vec<_> = found.iter().map(|it| (it.title.as_str(), it.jobs.len(), it.outlook)).collect();
        let expected = [
            ("QOSNotAllowed", 1, Outlook::NeedsChange),
            ("BeginTime", 1, Outlook::Clears),
            ("JobArrayTaskLimit", 1, Outlook::Clears),
            ("Dependency", 1, Outlook::Clears),
            ("QOSMaxMemoryPerUser", 1, Outlook::ClearsUnlessTooLarge),
            ("PartitionTimeLimit", 1, Outlook::NeedsChange),
            ("JobHeldUser", 1, Outlook::NeedsChange),
            ("RUNNING", 2, Outlook::NotWaiting),
        ];
        assert_eq!(found, expected);
    }
}

#[test]
fn scontrol_tells_whether_a_job_is_over_a_shared_limit_by_itself() {
    for release in ["22.05", "26.05"] {
        let text = fixture(&format!("sacct/{release}/scontrol.txt"));
        let [time, memory, qos] = &explain(&recorded(), &text)[..] else { panic!("not three jobs") };
        assert_eq!(time.here, ["Partition `standard`: 7 days per job.", "The job asks for 10 days."]);
        assert_contains(&time.remedy, "JobId=18");
        assert_eq!(memory.here, ["QoS `small`: 8 GiB of memory per user.", "The job asks for 16 GiB of memory."]);
        assert_eq!((memory.outlook, qos.outlook), (Outlook::NeedsChange, Outlook::NeedsChange));
        assert_eq!(explain(&recorded(), &text.replace("mem=16G", "mem=8G"))[1].outlook, Outlook::Clears);
    }
}

#[test]
fn a_reason_comes_with_the_published_limit_or_says_that_there_is_none() {
    let cml = shipped("cml");
    assert_eq!(only(&cml, "(QOSMaxGRESPerUser)").here, ["QoS `scavenger`: 36 GPUs per user."]);
    assert_eq!(
        only(&cml, "7 dpart medium PENDING QOSMaxJobsPerUserLimit").here,
        ["QoS `medium`: 2 running jobs per user."]
    );
    assert_contains(&only(&cml, "assocgrpgres").here[0], "No such limit is published");
    let unpaid = only(&shipped("zaratan"), "AssociationJobLimit");
    assert_eq!(unpaid.outlook, Outlook::NeedsAllocation);
    assert_contains(&unpaid.here.concat(), "`sbalance`");
}

#[test]
fn a_reason_is_found_when_it_is_cut_short_or_has_more_words() {
    for (text, title) in [
        ("7 dpart a ann PD 0:00 1 (QOSMaxWallDurationP", "QOSMaxWallDurationPerJobLimit"),
        ("7 dpart a ann PD 0:00 1 (ReqNodeNotAvail, UnavailableNodes:cml[01-02])", "ReqNodeNotAvail"),
        ("JobId=7 JobState=PENDING Reason=ReqNodeNotAvail,_Reserved_for_maintenance", "ReqNodeNotAvail"),
        ("7 dpart a ann PD 0:00 1 (launch failed requeued held)", "JobHoldMaxRequeue"),
        ("My job says QOSGrpGRES, why?", "QOSGrpGRES"),
        ("it has said BadConstraints for days", "BadConstraints"),
        ("JobId=7 JobState=PENDING Reason=Reservation_lab_is_invalid", "ReservationDeleted"),
        ("7|dpart|PENDING|BadConstraints\r\n", "BadConstraints"),
        ("srun: error: Unable to allocate resources: Invalid qos specification", "Invalid qos specification"),
    ] {
        assert_eq!(only(&shipped("cml"), text).title, title);
    }
    assert_eq!(explain(&shipped("cml"), "I have no resources and little time"), []);
}

#[test]
fn a_job_that_has_started_or_ended_is_neither_waiting_nor_refused() {
    for (text, title) in [
        ("JobId=7 JobState=CANCELLED Reason=Priority", "CANCELLED"),
        ("JobId=7 JobState=TIMEOUT Reason=TimeLimit", "TimeLimit"),
        ("JobID|State|Reason\n7|CANCELLED by 501|Dependency", "CANCELLED"),
        ("srun: error: cml01: task 0: Exited with exit code 1", "NonZeroExitCode"),
        ("srun: error: cml01: task 3: Out Of Memory", "OutOfMemory"),
        ("slurmstepd: error: *** JOB 7 ON cml01 CANCELLED AT 2026-01-05T10:00:00 DUE TO TIME LIMIT ***", "TimeLimit"),
    ] {
        let found = only(&shipped("cml"), text);
        assert_eq!((found.title.as_str(), found.outlook), (title, Outlook::NotWaiting));
    }
    let step = "srun: error: Unable to create step for job 7: More processors requested than permitted";
    assert_contains(&only(&shipped("cml"), step).meaning, "one of its `srun` lines");
}

#[test]
fn a_cap_on_one_user_s_running_minutes_is_not_that_on_everyone_s() {
    let mut lab = recorded();
    lab.qos.insert("normal", toml::from_str("running_minutes.cpus = 9000").unwrap());
    lab.extras.qos.insert("normal", toml::from_str("running_minutes_per_user.cpus = 600").unwrap());
    let job = |code| format!("JobId=7 QOS=normal JobState=PENDING Reason={code} TimeLimit=02:00:00 ReqTRES=cpu=8");
    let (own, all) = (only(&lab, &job("MaxCpuRunMinsPerUser")), only(&lab, &job("QOSGrpCPURunMinutesLimit")));
    assert_eq!((own.outlook, all.outlook), (Outlook::NeedsChange, Outlook::Clears));
    assert_contains(&own.here[0], "600 per user");
    let exclusive = only(&lab, &(job("QOSGrpCPURunMinutesLimit") + " Exclusive=NODE"));
    assert_eq!(exclusive.outlook, Outlook::ClearsUnlessTooLarge);
}

#[test]
fn commands_name_the_cluster_where_jobs_must() {
    let found = only(&shipped("chip-gpu"), "7 gpu a ann PD 0:00 1 (PartitionTimeLimit)");
    assert_contains(&found.remedy, "`scontrol --clusters=chip-gpu update JobId=7");
}

#[test]
fn a_partition_is_known_by_the_nine_letters_that_squeue_shows() {
    let mut lab = recorded();
    lab.partitions.insert("interactive", toml::from_str("max_time = '2:00:00'").unwrap());
    let found = only(&lab, "7 interacti a ann PD 0:00 1 (PartitionTimeLimit)");
    assert_eq!(found.here, ["Partition `interactive`: 2 hours per job."]);
}
