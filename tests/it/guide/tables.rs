use super::{html, shipped, site, text};
use crate::support::{assert_contains, assert_lacks, root, run_in};

#[track_caller]
fn table(id: &str, name: &str) -> String {
    text(&html(&shipped(id), &format!("{{{{ table(name=\"{name}\") }}}}\n")))
}

#[test]
fn tables_give_the_published_figures() {
    let expected = [
        ("cml", "qos", "high 36 hours 16 128 GiB 4 2 running jobs"),
        ("cml", "qos", "scavenger 3 days not published not published not published 36 GPUs"),
        (
            "cml",
            "hardware",
            "cml[00-09] 10 32 8 × GeForce RTX 2080 Ti dpart, scavenger Not published: memory per node.",
        ),
        ("chip-cpu", "partitions", "90 minutes 4 CPUs, 50 GiB"),
        ("chip-cpu", "partitions", "match contributors only"),
        ("chip-gpu", "partitions", "gpu-contrib takes no jobs"),
        ("chip-gpu", "preemption", "gpu at any time the node's owners 10 minutes cancelled"),
        ("chip-gpu", "options", "--account The account that the job runs under pi_<name>"),
        ("nexus", "storage", "200 GB, or up to 400 GB on request per user no no"),
        ("nexus", "defaults", "--qos normal"),
        ("ada", "links", "~/.conda /nfs/ada/<group>/users/<username>/.conda"),
        ("zaratan", "rates", "standard, gpu 1 SU 0.25 SU 144 SU 48 SU 7 SU the largest"),
        ("zaratan", "prices", "$8.28 $33.12"),
        ("zaratan", "tiers", "550 kSU 10 TB 50 TB"),
        ("zaratan", "allocations", "once, for 365 days"),
    ];
    for (id, name, row) in expected {
        assert_contains(&table(id, name), row);
    }
}

#[test]
fn an_assumed_value_is_marked_and_explained_once() {
    let qos = table("nexus", "qos");
    assert_contains(&qos, "medium 2 days 8† 64 GiB† 2† 2 running jobs");
    assert_eq!(qos.matches("† Assumed. The source does not say whether these sizes are per job").count(), 1);
    let partitions = table("nexus", "partitions");
    assert_contains(&partitions, "scavenger preemptible‡");
    assert_contains(&partitions, "‡ Assumed. The source calls this partition Scavenger");
}

#[test]
fn limits_per_job_per_user_and_per_account_are_labelled_apart() {
    let cluster = "schema = 1\n[partitions.main]\n[qos.a]\nper_job = { gpus = 2 }\nper_user = { gpus = 4 }\nper_account = { gpus = 8 }\n";
    let page = "{{ table(name=\"qos\") }}\n\n{{ table(name=\"limits\", kind=\"shared\") }}\n";
    let shown = text(&html(cluster, page));
    assert_contains(&shown, "GPUs per job Per user Per account a 2 4 GPUs 8 GPUs");
    assert_contains(&shown, "Limit QoS a 4 GPUs per user QoS a 8 GPUs per account");
}

#[test]
fn a_table_stays_inside_the_callout_that_holds_it() {
    let html = html(&shipped("cml"), "!!! note\n    {{ table(name=\"qos\") }}\n\nAfter\n");
    let callout = html.split_once("admonition note").unwrap().1.rsplit_once("</div>").unwrap().0;
    assert!(callout.contains("</table>") && callout.contains("table-notes") && !callout.contains("After"), "{html}");
}

#[test]
fn diagrams_group_by_access_and_by_backup_and_draw_to_scale() {
    let diagram = |id, name| html(&shipped(id), &format!("{{{{ diagram(name=\"{name}\") }}}}\n"));
    let chip = text(&diagram("chip-cpu", "partitions"));
    let (open, kept) = chip.split_once("Contributors only").unwrap();
    assert!(open.contains("develop") && !open.contains("match") && kept.contains("contrib preemptible"), "{chip}");

    let nexus = diagram("nexus", "partitions");
    let widths: Vec<&str> = nexus.split("<rect width=\"").skip(1).map(|rest| rest.split_once('%').unwrap().0).collect();
    assert_eq!(widths, ["100", "67", "33", "67"]);

    let cml = text(&diagram("cml", "storage"));
    let (safe, unsafe_) = cml.split_once("Not backed up").unwrap();
    assert!(safe.contains("/nfshomes/") && unsafe_.contains("/cmlscratch/"), "{cml}");
}

#[test]
fn the_comparison_gives_the_longest_job_that_the_engine_accepts() {
    let site = site(&shipped("cml"), "{{ comparison() }}\n");
    let capped = "schema = 1\n[partitions.main]\nmax_time = \"2 days\"\n[qos.long]\nmax_time = \"9 days\"\n";
    site.write("content/capped/cluster.toml", capped);
    site.write("content/open/cluster.toml", "schema = 1\ncomplete = true\n[partitions.main]\ngpus = []\n");
    site.write("content/vague/cluster.toml", shipped("ada"));
    let html = site.built().article("oak/page/");
    assert_contains(&html, "<a href=\"../../capped/\">capped</a>");
    for row in [
        "CML 2 GeForce RTX 2080 Ti 7 days",
        "capped 1 types not published 2 days",
        "open 1 none no limit",
        "ada 1 types not published not published --gres, --mem, --time",
    ] {
        assert_contains(&text(&html), row);
    }
}

#[test]
fn a_table_is_exported_for_each_wiki() {
    let export = |format| run_in(root(), &["table", "cml", "qos", "--format", format]).expect_status(0).stdout;
    assert_contains(&export("markdown"), "\n| `high` | 36 hours | 16 | 128 GiB | 4 | 2 running jobs |\n");
    assert_contains(&export("mediawiki"), "\n|-\n| <code>high</code>\n| 36 hours\n| 16\n");
    assert_contains(&export("dokuwiki"), "\n| ''high'' | 36 hours | 16 | 128 GiB | 4 | 2 running jobs |\n");
    assert_contains(&export("html"), "<th scope=\"row\"><code>high</code></th>");
    assert_contains(
        &run_in(root(), &["table", "cml", "rates"]).expect_status(1).stderr,
        "it has these: partitions, qos",
    );
    assert_contains(&run_in(root(), &["table", "cml", "partition"]).expect_status(2).stderr, "partitions");
}

#[test]
fn exported_data_stays_text() {
    let site = site("schema = 1\n[partitions.main]\ndescription = \"a|b [[c]] {{d}} <b>\\n</nowiki>**e**\"\n", "");
    let export = |format| site.run(&["table", "oak", "partitions", "--format", format]).expect_status(0).stdout;
    for format in ["markdown", "mediawiki"] {
        for markup in ["a|b", "[[", "{{", "<b>", "**"] {
            assert_lacks(&export(format), markup);
        }
    }
    assert_contains(&export("dokuwiki"), "| <nowiki>a|b [[c]] {{d}} <b> </</nowiki><nowiki>nowiki>**e**</nowiki> |");
}
