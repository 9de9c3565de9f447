//! Takes the CPU time of pages made of one piece of syntax repeated, at two sizes, and fails if any grows much faster than its size.
//!
//! `cargo bench -p clusterbook-markdown`

use std::process::ExitCode;
use std::time::Duration;

use clusterbook_markdown::{Dialect, Extension, Options, Text, render, shield};

const SMALL_BYTES: usize = 25_000;
const FACTOR: usize = 8;
/// Linear growth gives `FACTOR`, and quadratic its square.
const WORST_RATIO: f64 = 24.0;
const NOISE: Duration = Duration::from_millis(10);

/// Each page is its first part, then its second repeated, then its third repeated.
#[rustfmt::skip]
const SHAPES: &[(&str, &str, &str)] = &[
    ("", "[", ""), ("", "[", "]"), ("", "[a](", ""), ("", "[a](", ")"), ("", "![", "](a)"), ("", "[a][", ""), ("[a]: b\n\n", "[", "]"),
    ("", "[^", ""), ("", "[^a]: b\n", ""), ("[^a]: b\n\n", "[^a]", ""), ("", "[a]: b\n", ""), ("", "[a]:\n", ""), ("", "*[a]: b\n", ""),
    ("", "*a ", ""), ("", "*a ", "a_ "), ("", "*", "a*"), ("", "**a ", "a** "), ("", "==a ", ""), ("", "~a", ""), ("", "~~a ", "a== "),
    ("", "^", ""), ("", "++a", ""), ("", ":a", ""), ("", "a", "@"), ("", "a@", ""), ("", "www.", ""), ("", "http://", ""), ("", "`", ""),
    ("", "``a`", ""), ("", "$a ", ""), ("", "\\(", ""), ("", "\\", ""), ("", "&a", ""), ("", "&amp;", ""), ("", "{++", ""), ("", "*a*{", ""),
    ("", "<", ""), ("", "<a ", ""), ("", "<a b='", ""), ("<a ", "b=c ", ">"), ("", "a <!--", ""), ("", "<!--\n", ""), ("", "[<!--](a)", "-->"),
    ("", "<div>\n", ""), ("", "<div>", "</div>"), ("", "<div markdown>\n", "</div>\n"), ("", "<p></p> ", ""), ("<div>", "<script>", ""),
    ("", "<p>a</p>\n", ""), ("<p></p>", " ", "a<p>"), ("", "# a\n", ""), ("", "# a_1\n", "# a\n"), ("", "a\n=\n", ""), ("", "---\n", ""),
    ("", "- a\n", ""), ("", "- a\n\n", ""), ("", "- ", ""), ("", "- a\n    - b\n", ""), ("- a\n\n", "    # b\n", ""), ("", "> ", ""),
    ("", "> a\n", ""), ("", "> a\n# b\n", ""), ("", "a\n: b\n", ""), ("a\n", ": b\n", ""), ("", "a\n", ": b\n"), ("", "!!! a\n", ""),
    ("", "!!! a\n    b\n", ""), ("", "=== \"a\"\n", ""), ("", "```\n", ""), ("", "```a b\n", ""), ("", "a\n```\n```\n", ""),
    ("", "    a\n\n", ""), ("", "    a\n# b\n", ""), ("", "|a|\n|-|\n", ""), ("", "|a|\n|-|\n# b\n", ""), ("", "|a|\n|-|\n```\n```\n", ""),
    ("a|b\n-|-\n", "`|", ""), ("", "$$\n", ""), ("", "$$\n# a\n", "$$\n"), ("", "/// a\n", ""), ("", "/// a\n", "///\n"),
    ("", "a <!--\n```\n```\n", "a -->\n"), ("", "/// caption\n///\n", ""), ("", "/// a\n<p>\n///\n", ""), ("", "--8<--\n", ""), ("", "{{", ""), ("", "{{ a }}", ""), ("", "{#", ""),
    ("", "`{{`", ""), ("", "a\r\n", ""), ("```bash\n", "\"$(", "\n```"), ("```bash\n", "a <<b\n", "```\n"), ("```c\n", "/*", "\n```"),
    ("```python\n", "'''\\", "\n```"), ("```xml\n", "<a ", "\n```"), ("```yaml\n", "- a: [", "\n```"), ("```a hl_lines=\"1\"\n", "a\n", "```\n"),
];

fn time(page: &str, options: &Options) -> Duration {
    let once = |_| {
        let started = cpu_time::ThreadTime::now();
        let text = Text::new(page, 0);
        std::hint::black_box((shield(&text, options), render(&text, options, &mut ())));
        started.elapsed()
    };
    (0..2).map(once).min().unwrap_or_default()
}

fn main() -> ExitCode {
    let mut python = Options::bare(Dialect::Python);
    python.enable(Extension::ALL);
    let (mut failures, mut slowest) = (0, Duration::ZERO);
    for options in [Options::default(), python] {
        for &(start, first, second) in SHAPES {
            let [small, large] = [SMALL_BYTES, SMALL_BYTES * FACTOR].map(|bytes| {
                let count = bytes / (first.len() + second.len());
                time(&format!("{start}{}{}", first.repeat(count), second.repeat(count)), &options)
            });
            slowest = slowest.max(large);
            if large > NOISE && large.div_duration_f64(small) > WORST_RATIO {
                failures += 1;
                println!("{:?} {:?}: {small:.1?}, then {large:.1?}", options.dialect, (start, first, second));
            }
        }
    }
    let kilobytes = SMALL_BYTES * FACTOR / 1000;
    println!(
        "{failures} of {} pages grow too fast; the slowest of {kilobytes} kB took {slowest:.0?}",
        SHAPES.len() * 2
    );
    if failures == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
