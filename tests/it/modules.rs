//! `import modules`, the check of `module` commands, and the software page. `tests/modules/` asks the real tools.

use crate::support::{Folder, assert_contains, assert_lacks, cluster_file};

const SPIDER: &str = include_str!("../fixtures/modules/spider.json");
const DATA: &str = "content/oak/modules.toml";

fn import(site: &Folder, listing: &str, more: &[&str]) -> crate::support::Run {
    site.write("listing", listing);
    site.run(&[&["import", "modules", "listing", "--id", "oak"], more].concat())
}

fn site(listing: &str) -> Folder {
    let site = Folder::site(&[("content/oak/cluster.toml", &cluster_file("Oak"))]);
    import(&site, listing, &[]).expect_status(0);
    site
}

/// The findings of `job --script` on these lines, and how many loads it skipped.
fn job(site: &Folder, lines: &str) -> (String, u64) {
    site.write("job.sh", format!("#!/bin/bash\n#SBATCH -p main -t 1:00:00\n{lines}\n"));
    let answer = site.run(&["job", "oak", "--script", "job.sh", "--json"]).json();
    let found = answer["findings"].as_array().unwrap().iter().filter(|it| it["code"].to_string().contains("module"));
    let words = found.map(|it| format!("{} {} {} {}", it["severity"], it["line"], it["message"], it["hint"]));
    (words.collect::<Vec<_>>().join("\n"), answer["module_loads"]["skipped"].as_u64().unwrap())
}

#[test]
fn an_import_writes_no_path_and_no_personal_module() {
    let mine = r#"{"mine": {"/home/alice/modules/mine/1.lua": {"fullName": "mine/1"}},"#;
    let data = site(&SPIDER.replacen('{', mine, 1)).read(DATA);
    assert_contains(&data, r#"{ version = "12.1", default = true, family = "compiler" },"#);
    assert_contains(&data, r#"needs = ["gcc/12.1 mpi/4"], extensions = ["numpy/1.2", "scipy/2"]"#);
    assert_contains(&data, r#"{ version = ".9", hidden = true },"#);
    for private in ["mine", "alice", "/no/such", "secret"] {
        assert_lacks(&data, private);
    }
}

#[test]
fn notes_survive_an_import_and_drift_is_reported() {
    let site = site(SPIDER);
    let edited = site.read(DATA).replace("[notes]\n", "login = [\"gcc\"] # ours\n[notes]\njava = \"Mind the heap.\"\n");
    site.write(DATA, &edited);
    import(&site, SPIDER, &["--check"]).expect_status(0);
    let upgraded = SPIDER.replace("17.1", "21.0");
    let drift = import(&site, &upgraded, &["--check"]).expect_status(1);
    assert_contains(&drift.stdout, "java/17.1: removed\njava/21.0: added\n");
    assert_eq!(site.read(DATA), edited);
    import(&site, &upgraded, &[]).expect_status(0);
    assert_eq!(site.read(DATA), edited.replace("17.1", "21.0"));
    assert_eq!(job(&site, "module load fftw").0, "");
    assert_contains(&job(&site, "module purge\nmodule load fftw").0, "add `module load gcc/12.1`");
}

#[test]
fn a_wrong_listing_is_refused_and_a_terse_one_says_what_it_lacks() {
    let site = site("\u{feff}/no/such:\r\na/1.2(default:old)\r\na/1.10 <L>\r\nb\r\n");
    assert_eq!(job(&site, "module load a/old a/1 b"), (String::new(), 0));
    assert_contains(&job(&site, "module load a/1.3").0, "the nearest is `a/1.10`");
    assert_contains(&import(&site, "/no/such:\na/\na/1\n", &[]).stderr, "`module avail` lacks defaults");
    for wrong in ["", "{", "[]", "[{}]", "{\"a\": 1}", "---- /opt ----\n a/1  b/2\n"] {
        assert_contains(&import(&site, wrong, &[]).expect_status(1).stderr, "spider-json $MODULEPATH");
    }
}

#[test]
fn a_load_that_fails_is_reported_with_its_remedy() {
    let site = site(SPIDER);
    for (lines, expected) in [
        ("module load gcc/12.0", "\"error\" 3 \"there is no module `gcc/12.0`\" \"the nearest is `gcc/12.1`"),
        ("ml Java/17.1", "did you mean `java/17.1`?"),
        ("module add numpy 2>/dev/null", "load `hdf5/1`, which has it"),
        ("module load gcc\nmodule load hdf5", "\"error\" 4 \"the module `hdf5` needs `mpi/4` to be loaded first\""),
        ("module load gcc/13.1 fftw", "add `module load gcc/12.1` before it, in place of `gcc/13.1`"),
        ("module load gcc mpi; module swap gcc intel; module load hdf5", "`module load gcc/12.1 mpi/4`"),
        ("module load java fftw", "first, unless `java/17.1` provides for that"),
        ("module purge\nmodule swap gcc intel", "cannot be swapped"),
    ] {
        assert_contains(&job(&site, lines).0, expected);
    }
    assert_contains(&site.run(&["job", "oak", "--script", "job.sh"]).stdout, "cannot be swapped");
}

#[test]
fn what_cannot_be_told_is_counted_and_not_reported() {
    let site = site(SPIDER);
    for (lines, skipped) in [
        ("module load gcc/12 mpi \\\n hdf5 java/.9 # nope\nml av nope\necho module load nope", 0),
        ("module use ~/modules\nmodule load nope", 1),
        ("module load $COMPILER\nmodule load fftw", 2),
        ("module load <name>/<version>", 1),
        ("source setup.sh\nmodule load nope", 1),
        ("module load nope || true", 1),
        ("module load StdEnv fftw", 1),
        ("if true; then\nmodule load gcc/12.1\nelse\nmodule load intel\nfi\nmodule load fftw", 0),
    ] {
        assert_eq!(job(&site, lines), (String::new(), skipped), "{lines}");
    }
}

#[test]
fn a_page_is_checked_and_a_fragment_may_rely_on_earlier_lines() {
    let site = site(SPIDER);
    let page = "```bash\nmodule load hdf5\n```\n\n```console\n$ module load gcc/9\nmodule load output\n```\n\n\
        ```bash\nmodule use /x/y\n```\n\n```bash\nmodule load nope\n```\n";
    site.write("content/oak/page.md", page);
    site.write(DATA, site.read(DATA).replace("[notes]\n", "login = [\"intel\"]\n[notes]\n"));
    site.assert_findings(&["warning … page.md:6 unknown-module-version"]);
    assert_contains(&site.run(&["lint", "content"]).expect_status(1).stdout, "3 module loads: 1 judged, 2 skipped");
    site.write(DATA, "a_download = true\n");
    site.assert_findings(&[]);
    assert!(site.built().join("public/oak/modules.toml").exists());
}

#[test]
fn the_guide_lists_the_software_and_only_its_page_loads_it() {
    let site = site(SPIDER);
    site.write("content/elm/cluster.toml", cluster_file("Elm"));
    site.write("content/elm/modules.toml", site.read(DATA).replace("https://x.org", "javascript:alert(1)"));
    let site = site.built();
    let page = site.article("oak/software/");
    for part in
        ["<code>module load gcc/12.1 mpi/4 hdf5/1</code>", "GNU &lt;b&gt;", "href=\"https://x.org\"", "Also on Elm."]
    {
        assert_contains(&page, part);
    }
    assert_lacks(&page, "java/.9");
    assert_lacks(&site.article("elm/software/"), "href=\"javascript");
    assert_lacks(&site.read("public/oak/queues/index.html"), "assets/software");
    assert_contains(&site.read("public/embed/v1/all/software.html"), "On Elm");
    assert!(!site.join("public/oak/modules.toml").exists());
    let embed = site.run(&["embed", "oak", "software", "--for", "html"]).expect_status(0);
    assert_contains(&embed.stdout, "oak/software");
}

#[test]
fn a_page_need_not_type_a_version() {
    let site = site(SPIDER);
    let page = "{{ module_versions(name=\"java\") | join(sep=\" and \") }}; GCC {{ module_version(name=\"gcc\") }}; \
        {{ module_load(name=\"mpi\", needs=\"gcc/12\", form=\"text\") }}\n\n{{ module_load(name=\"fftw\") }}\n";
    site.write("content/oak/page.md", page);
    let site = site.built();
    assert_contains(&site.article("oak/page/"), "17.1 and 11.0.2; GCC 12.1; module load gcc/12.1 mpi/4");
    site.write("content/oak/page.md", "{{ module_load(name=\"gcc\", version=\"9\") }}");
    site.assert_findings(&["there is no module `gcc/9` … gcc/12.1"]);
}
