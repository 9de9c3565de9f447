use super::{html, shipped, site, text};
use crate::support::{assert_contains, assert_lacks};

#[track_caller]
fn assert_facts(cluster: &str, facts: &[(&str, &str)]) {
    let page: String = facts.iter().map(|(path, _)| format!("{path} = {{{{ fact(of=\"{path}\") }}}};\n\n")).collect();
    let shown = text(&html(cluster, &page));
    for (path, expected) in facts {
        assert_contains(&shown, &format!("{path} = {expected};"));
    }
}

#[test]
fn a_fact_comes_with_its_unit() {
    assert_facts(
        &shipped("cml"),
        &[
            ("qos.high.max_time", "36 hours"),
            ("qos.high.per_job.mem", "128 GiB"),
            ("qos.default.per_job.gpus", "1 GPU"),
            ("qos.medium.per_job", "8 CPUs, 64 GiB of memory and 2 GPUs"),
            ("qos.medium.max_jobs", "2 jobs"),
            ("nodes.cml.count", "10 nodes"),
            ("nodes.cml.gpus.rtx2080ti", "8 GPUs"),
            ("partitions.dpart.allow_qos", "default, medium and high"),
            ("storage.project.max_days", "120 days"),
            ("storage.project", "up to 1 TB, for up to 120 days"),
            ("storage.scratch.backed_up", "no"),
        ],
    );
    assert_facts(
        &shipped("zaratan"),
        &[
            ("tariffs.bigmem.largest_of.mem.rate", "0.0625 SU"),
            ("tariffs.standard.largest_of.gpu:a100_1g.5gb.rate", "7 SU"),
            ("gpus.a100_1g.5gb.name", "1/7 A100"),
            ("funding.tiers.larger.compute.SU", "550 kSU"),
            ("funding.products.combo.price", "$2.86"),
        ],
    );
}

#[test]
fn what_is_not_published_is_never_shown_as_unlimited() {
    let file = "[nodes.a]\ncpus = 8\nmem = \"382000M\"\n[partitions.main]\nnodes = [\"a\"]\n";
    let paths = ["partitions.main.max_time", "partitions.main.per_job", "partitions.main.per_job.cpus"];
    assert_facts(&format!("schema = 1\n{file}"), &paths.map(|path| (path, "not published")));
    assert_facts(&format!("schema = 1\ncomplete = true\n{file}"), &paths.map(|path| (path, "unlimited")));
    assert_facts(&format!("schema = 1\n{file}"), &[("nodes.a.mem", "373 GiB"), ("nodes.a.count", "not published")]);
}

#[test]
fn names_are_code_an_address_is_a_link_and_an_assumption_is_marked() {
    let page = "{{ fact(of=\"default_partition\") }}; {{ fact(of=\"default_qos\") }}; {{ fact(of=\"email\") }}\n";
    let html = html(&shipped("cml"), page);
    assert_contains(
        &html,
        "<code>dpart</code>; <code>default</code> <span class=\"badge warn assumed\" title=\"The source",
    );
    assert_contains(&html, "<a href=\"mailto:staff@umiacs.umd.edu\">");
}

#[test]
fn a_fact_can_be_written_for_a_command() {
    let page = "```text template\n-t {{ fact(of=\"qos.high.max_time\", format=\"raw\") }} \
                -c {{ fact(of=\"qos.high.per_job.cpus\", format=\"raw\") }} # {{ fact(of=\"default_qos\", format=\"plain\") }}.\n```\n";
    assert_contains(&text(&html(&shipped("cml"), page)), "-t 1-12:00:00 -c 16 # default.");
}

#[test]
fn every_wrong_name_gets_its_line_and_a_hint() {
    let page = "{{ fact(of=\"qos.hihg.max_time\") }}\n\n{{ fact(of=\"qos.high.maxtime\") }}\n\n{{ fact(of=\"qos.high\") }}\n\n\
                {{ fact(off=\"name\") }}\n\n{{ fact(of=\"name\", cluster=\"oka\") }}\n\n{{ fact(of=\"nodes.cml.mem\", format=\"raw\") }}\n\n\
                {{ table(name=\"qso\") }}\n\n{{ table(name=\"rates\") }}\n\n{{ diagram(name=\"partition\") }}\n\n{{ fact(of=\"name.x\") }}\n";
    site(&shipped("cml"), page).assert_findings(&[
        "error content/oak/page.md:1 … `qos.hihg.max_time` … did you mean `high`?",
        "page.md:3 … did you mean `max_time`?",
        "page.md:5 … is a table … max_time",
        "page.md:7 … no argument `off` … did you mean `of`?",
        "page.md:9 … did you mean `oak`?",
        "page.md:11 … has no value",
        "page.md:13 … did you mean `qos`?",
        "page.md:15 … nothing for the table `rates` … has_table",
        "page.md:17 … did you mean `partitions`?",
        "page.md:19 … nothing under `name`",
    ]);
}

#[test]
fn data_stays_text_in_facts_tables_and_diagrams() {
    let odd = "<img src=x> *a* [b](c) | `d` {{ e }} &amp;";
    let cluster = format!(
        "schema = 1\nname = '{odd}'\n[facts]\nnote = '{odd}'\n[assumed]\n'facts.note' = '\"{odd}'\n'partitions.main' = '\"{odd}'\n\
         [partitions.main]\ndescription = '{odd}'\n[storage.home]\nname = '{odd}'\npaths = ['{odd}']\n"
    );
    let calls = [
        ("fact(of=\"facts.note\")", 1),
        ("table(name=\"partitions\")", 2),
        ("table(name=\"storage\")", 2),
        ("diagram(name=\"partitions\")", 3),
        ("diagram(name=\"storage\")", 3),
        ("comparison()", 1),
    ];
    for (call, times) in calls {
        let html = html(&cluster, &format!("{{{{ {call} }}}}\n"));
        for markup in ["<img", "<em>", "href=\"c\""] {
            assert_lacks(&html, markup);
        }
        assert_eq!(text(&html).matches(odd).count(), times, "{call}: {html}");
    }
}
