//! Ordinary cluster documentation that other generators corrupt.

use clusterbook_markdown::{Options, Text, plain_text, shield};

use crate::{both_dialects, document, visible};

const BRACES: &str = "${#a[@]} {{.Id}} {% for %} {%}";

fn ids(page: &str, options: &Options) -> Vec<String> {
    document(page, options).headings.into_iter().map(|heading| heading.id).collect()
}

#[test]
fn code_comes_out_byte_for_byte_and_never_reaches_the_template_engine() {
    let pages = [
        format!("```bash\n{BRACES}\n```\n"),
        format!("`{BRACES}`\n"),
        format!("Text\n\n    {BRACES}\n"),
        format!("1. Run:\n\n    ```bash\n    {BRACES}\n    ```\n"),
        format!("!!! note\n    === \"Tab\"\n        ```\n        {BRACES}\n        ```\n"),
        format!("| a |\n|---|\n| `{BRACES}` |\n"),
    ];
    for options in both_dialects() {
        for page in &pages {
            assert!(shield(&Text::new(page, 0), &options).is_none(), "{page}");
            assert!(plain_text(&document(page, &options).html).contains(BRACES), "{page}");
        }
    }
}

#[test]
fn a_heading_takes_its_own_id() {
    for options in both_dialects() {
        assert!(shield(&Text::new("## A {#a}\n", 0), &options).is_none());
        let heading = &document("## Access {#a}\n", &options).headings[0];
        assert_eq!((heading.id.as_str(), heading.text.as_str()), ("a", "Access"));
    }
}

#[test]
fn options_and_variables_stay_as_typed() {
    let prose = "Give --gres or \"--mem\"... in $HOME/$USER, ~/a:~/b or 2^10^.";
    assert_eq!(visible(&document(prose, &Options::default())), prose);
    for options in both_dialects() {
        assert_eq!(document("## Use ${SCRATCH}\n", &options).headings[0].text, "Use ${SCRATCH}");
    }
}

#[test]
fn a_placeholder_is_visible() {
    for options in both_dialects() {
        for line in ["ssh <username>@host", "Join pi_<name> first", "<project> is yours", "Type <your name>"] {
            assert_eq!(
                document(line, &options).html.trim(),
                format!("<p>{}</p>", line.replace('<', "&lt;").replace('>', "&gt;"))
            );
        }
        assert!(document("Press <kbd>q</kbd>", &options).html.contains("<kbd>q</kbd>"));
    }
}

#[test]
fn text_between_rules_does_not_vanish() {
    for options in both_dialects() {
        assert_eq!(
            visible(&document("Before\n\n---\ntitle: kept\n\n---\n\nAfter\n", &options)),
            "Before\ntitle: kept\nAfter"
        );
    }
}

#[test]
fn line_ends_make_no_difference() {
    let page = "# A\n\n!!! note\n    one  \n    two\n\n```sh\nls\n```\n\n| a | b |\n|---|---|\n| 1 | 2 |\n";
    for options in both_dialects() {
        for ending in ["\r\n", "\r"] {
            assert_eq!(document(&page.replace('\n', ending), &options).html, document(page, &options).html);
        }
        assert_eq!(document(page.trim_end(), &options).html, document(page, &options).html);
    }
}

#[test]
fn ids_in_any_script_are_readable_stable_and_distinct() {
    let options = Options::default();
    assert_eq!(ids("## 存储\n## Квоты\n", &options), ["存储", "квоты"]);
    assert_eq!(ids("## Квоты\n## 存储\n", &options), ["квоты", "存储"]);
    assert_eq!(ids("## Quota\n## Quota\n## Quota {#quota_1}\n", &options), ["quota", "quota_2", "quota_1"]);
}

#[test]
fn a_stray_div_cannot_close_or_swallow_the_layout() {
    for options in both_dialects() {
        for page in ["</div>\n\ntext\n", "<div class=\"a\">\n\ntext\n"] {
            let html = document(page, &options).html;
            assert_eq!(html.matches("<div").count(), html.matches("</div>").count(), "{html}");
        }
    }
}

#[test]
fn code_that_is_commented_out_stays_hidden() {
    let page = "!!! note\n    Shown\n    <!-- old\n    ```\n    ls\n    ```\n    -->\n";
    for options in both_dialects() {
        assert_eq!(visible(&document(page, &options)), "Note\nShown");
    }
}

#[test]
fn opt_ins_leave_the_markdown_but_code_that_shows_one_keeps_it() {
    let plain = |page| clusterbook_markdown::without_opt_ins(page, &clusterbook_markdown::Options::default());
    for (page, expected) in [
        ("`a`{template}, `b`{template}", "`a`, `b`"),
        ("- x\n\n    ```bash template\n    a template\n    ```", "- x\n\n    ```bash\n    a template\n    ```"),
        ("```sh title=\"a template b\" template\nx\n```", "```sh title=\"a template b\"\nx\n```"),
        ("```{ .sh template }\nx\n```", "```{ .sh }\nx\n```"),
        ("```sh {template}\nx\n```", "```sh\nx\n```"),
    ] {
        assert_eq!(plain(page), expected);
    }
    for page in ["A {template} and `{template}`", "````md\n`a`{template}\n```sh template\n```\n````"] {
        assert_eq!(plain(page), page);
    }
}

#[test]
fn a_value_stays_text_wherever_it_stands() {
    let values = [
        "see :x: here",
        "a :material-check: b",
        "1. Januar",
        "12) b",
        "1.",
        "-",
        "+",
        "--",
        "=",
        "- a",
        "    a",
        "\ta",
        "C #",
        "$a$",
        "(c) a +/- b",
        "/// note",
        "a ==b== ++c++",
        "!!! note",
        "a  ",
        "12:00:00",
    ];
    let mut dialects = both_dialects();
    dialects[1].enable(&[clusterbook_markdown::Extension::SmartSymbols, clusterbook_markdown::Extension::Blocks]);
    for options in &dialects {
        for (page, typed) in [("{{}}\n", ""), ("z\n{{}}\nz\n", "zz"), ("- {{}}\n", ""), ("## {{}}\n", "")] {
            let template = shield(&Text::new(page, 0), options).unwrap();
            let html = |value: &str| {
                let output = template.as_str().replace("{{}}", &clusterbook_markdown::literal(value));
                clusterbook_markdown::render(&template.expanded(&output), options, &mut ()).html
            };
            let tags = |html: &str| html.matches('<').count();
            for value in values {
                let shown: String = plain_text(&html(value)).split_whitespace().collect();
                let expected = [
                    &typed[..typed.len() / 2],
                    &value.split_whitespace().collect::<String>(),
                    &typed[typed.len() / 2..],
                ];
                assert_eq!((shown, tags(&html(value))), (expected.concat(), tags(&html("a"))), "{value:?} in {page:?}");
            }
        }
    }
}

#[test]
fn a_prompt_is_marked_however_it_is_spaced_and_a_price_or_a_command_is_not() {
    let has_prompt = |language: &str, line: &str| {
        document(&format!("```{language}\n{line}\nout\n```\n"), &Options::default()).html.contains("class=\"gp\"")
    };
    for language in ["console", "bash", ""] {
        for prompt in
            ["$", " $", "lumi $", "~ $", "host ~ $", "login01:~/a $", "a@b ~ $", "[a@b ~] $", "[a@b ~]$", "(env) a $"]
        {
            assert!(has_prompt(language, &format!("{prompt} ls")), "{prompt} in {language}");
        }
        for line in ["Total: $ 5", "It costs 5 $ a day", "echo $ x", "PS1=$ x", "grep -c $ file"] {
            assert!(!has_prompt(language, line), "{line} in {language}");
        }
    }
}
