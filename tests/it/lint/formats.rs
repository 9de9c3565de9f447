//! In these pages `-t 120` is a fault that must be found at its line, and `-t 121` must pass or be passed over.

use super::{assert_only_long_jobs_fail, docs, places};
use crate::support::assert_contains;

const MARKDOWN: &str = r#"# Jobs

=== "Alpha"

    ```bash
    salloc -t 121
    ```

=== "Beta"

    1. First

        ```bash title="job.sh"
        #!/bin/bash
        # On Alpha, more is allowed
        #SBATCH -t 120 (1)
        ```

On Beta
-------

    #!/bin/bash
    #SBATCH -t 120

> ~~~
> $ salloc -t 120
> ~~~

<!-- clusterbook: check=skip -->
```
salloc -t 121
```

<!--
```
salloc -t 121
```
-->

``` { .bash cluster=alpha }
salloc -t 121
```

{{< highlight bash "linenos=table" >}}
salloc -t 120
{{< /highlight >}}

{% highlight bash %}
salloc -t 120
{% endhighlight %}

{{< tabpane >}}
{{% tab header="Alpha" %}}
```
salloc -t 121
```
{{% /tab %}}
{{< /tabpane >}}

<pre>
salloc -A &lt;project&gt; -t 120
</pre>
"#;

const MYST: &str = "# Jobs

`````{tab-set}
````{tab-item} Alpha
:sync: a
```{code-block} bash
salloc -t 121
```
````
````{tab-item} Beta
:::{note}
```{code-block} bash
:linenos:

#!/bin/bash
#SBATCH -t 120
```
:::

% clusterbook: check=fails
```console
$ salloc -t 121
```

```{eval-rst}
Run::

   salloc -t 120
```
````
`````

```
salloc -t 121
```
";

const MDX: &str = r#"---
title: Jobs on Beta
---
import Tabs from '@theme/Tabs';

<Tabs groupId="cluster">
    <TabItem value="a" label="Alpha" default>
        ```bash
        salloc -t 121
        ```
    </TabItem>
    <TabItem value="beta">
        ```bash {2} showLineNumbers
        #!/bin/bash
        #SBATCH -t 120
        ```
    </TabItem>
</Tabs>

:::tip[Hint]
{/* clusterbook: cluster=alpha */}
```sh
salloc -t 121
```

```sh
salloc -t 120
```
:::
"#;

const RST: &str = "====
Jobs
====

On Beta
-------

Run this::

\t#!/bin/bash
        #SBATCH -t 120

#. Then:

   .. code-block:: console
      :caption: A session

      $ salloc -t 120

* .. code:: bash

     salloc -t 120

.. note:: Or this::

      salloc -t 120

Quoted::

$ salloc -t 120

.. clusterbook: check=skip

This is not checked::

   salloc -t 121

..
   Neither is a comment::

      salloc -t 121

Anywhere
--------

.. tab-set::

   .. tab-item:: Alpha

      ::

         salloc -t 121

   .. tab-item:: Beta

      .. sourcecode:: slurm

         #SBATCH -t 120

.. tabs::

   .. code-tab:: bash Beta

      salloc -t 120

::

   salloc -t 121
";

const MEDIAWIKI: &str = r#"== On Beta ==
 #!/bin/bash
 #SBATCH -A ''project'' -t 120
Use <code>salloc -t 121</code>, or:
<pre>
#SBATCH -A <project> -t 120
</pre>
# <syntaxhighlight lang="bash">salloc -t 120</syntaxhighlight>
<!-- clusterbook: check=skip -->
<source lang="bash">
salloc -t 121
</source>
{{File
  |name=job.sh
  |contents=
#!/bin/bash
#SBATCH --mem{{=}}1G -t 120
}}
=== Still Beta's ===
{{Command|salloc -t 120|result=salloc -t 121}}
== Anywhere ==
<tabber>
|-|Alpha=
 salloc -t 121
|-|Beta=
 salloc -t 120
</tabber>
 salloc -t 121
"#;

const DOKUWIKI: &str = r#"====== Jobs ======
===== On Beta =====
<code bash>
salloc -t 120
</code>
  * salloc -t 121

<file bash job.sh>#!/bin/bash
#SBATCH -t 120
</file>
==== Still Beta's ====
  salloc -t 120

<code bash [check="skip"]>
salloc -t 121
</code>
===== Anywhere =====
<code>salloc -t 121</code>
"#;

const HTML: &str = r#"<html><head><title>Jobs on Beta</title><script>x = "<pre>salloc -t 121</pre>"</script></head>
<PRE class="job"><code class="language-bash"><span class="c">#!/bin/bash</span>
<span class="c">#SBATCH&nbsp;-A &lt;project&gt; -t 120</span></code></PRE>
<pre>#!/bin/bash<br>#SBATCH -t 120<br />
srun ./a</pre>
<!-- clusterbook: check=skip --><pre>salloc -t 121</pre>
<h2 id="a">On <em>Alpha</em></h2>
<pre>salloc -t 121</pre>
"#;

const PAGES: [(&str, &str, &str); 7] = [
    ("a.md", MARKDOWN, "10 examples: 9 judged, 0 spelling only, 1 skipped"),
    ("myst.md", MYST, "5 examples: 5 judged, 0 spelling only, 0 skipped"),
    ("a.mdx", MDX, "4 examples: 4 judged, 0 spelling only, 0 skipped"),
    ("a.rst", RST, "10 examples: 9 judged, 0 spelling only, 1 skipped"),
    ("a.wiki", MEDIAWIKI, "9 examples: 8 judged, 0 spelling only, 1 skipped"),
    ("a.txt", DOKUWIKI, "5 examples: 4 judged, 0 spelling only, 1 skipped"),
    ("a.html", HTML, "4 examples: 3 judged, 0 spelling only, 1 skipped"),
];

#[test]
fn each_format_gives_its_faults_at_the_authors_lines() {
    for (name, text, coverage) in PAGES {
        assert_eq!(assert_only_long_jobs_fail(&[(name, text)]), coverage, "{name}");
    }
}

#[test]
fn a_page_saved_on_windows_gives_the_same() {
    for (name, text, coverage) in PAGES {
        let saved = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        assert_eq!(assert_only_long_jobs_fail(&[(name, &saved)]), coverage, "{name}");
    }
}

#[test]
fn a_text_file_is_read_in_the_format_that_it_shows() {
    assert_only_long_jobs_fail(&[
        ("media.txt", MEDIAWIKI),
        ("sphinx.txt", RST),
        ("beta.txt", "#!/bin/sh\n#SBATCH -t 120\n"),
    ]);
}

#[test]
fn an_included_file_is_judged_once_for_the_page_that_includes_it_and_blamed_itself() {
    let page = "On Beta\n=======\n\n.. literalinclude:: /jobs/a.sh\n\n.. include:: part.rst\n\n\
                .. literalinclude:: ../jobs/two.sh\n   :start-after: second\n\n.. literalinclude:: gone.sh\n";
    let coverage = assert_only_long_jobs_fail(&[
        ("docs/run/index.rst", page),
        ("docs/run/part.rst", "::\n\n  salloc -t 120\n\n.. include:: part.rst\n"),
        ("docs/jobs/a.sh", "#!/bin/bash\n#SBATCH -t 120\n"),
        ("docs/jobs/two.sh", "#!/bin/bash\n#SBATCH -t 121\n# second\n#!/bin/bash\n#SBATCH -t 120\n"),
        ("docs/beta.md", "```bash\n--8<-- \"jobs/b.sh\"\n```\n\n```{literalinclude} jobs/c.sh\n```\n"),
        ("docs/jobs/b.sh", "#!/bin/bash\n#SBATCH -t 120\n"),
        ("docs/jobs/c.sh", "#!/bin/bash\n#SBATCH -t 120\n"),
    ]);
    assert_eq!(coverage, "8 examples: 6 judged, 0 spelling only, 2 skipped");
}

#[test]
fn a_script_file_is_known_by_its_ending_or_by_its_start() {
    let script = "#!/bin/bash\n# clusterbook: cluster=beta\n#SBATCH -t 120\n";
    let python = "#!/usr/bin/env python\n#SBATCH -p tiny -t 120\nprint(1)\n";
    assert_only_long_jobs_fail(&[
        ("a.slurm", script),
        ("run", script),
        ("job.py", python),
        ("a.c", "// #SBATCH -t 121"),
    ]);
    let folder = docs("", &[("a.sh", "#!/bin/bash\r\n#SBATCH -t 5\r\n")]);
    assert_eq!(places(&folder, &["lint", "a.sh"]), ["a.sh:1 dos-line-breaks"]);
}

#[test]
fn an_export_gives_the_newest_revision_of_each_page_but_no_talk() {
    let revision = |day: u8, minutes: u8| {
        let text = format!("&lt;pre&gt;\nsalloc -A &amp;lt;me&amp;gt; -t {minutes}\n&lt;/pre&gt;");
        format!("<revision><timestamp>2026-01-0{day}T00:00:00Z</timestamp><text>{text}</text></revision>\n")
    };
    let page = |title: &str, namespace: u8, revisions: &str| {
        format!("<page><title>{title}</title><ns>{namespace}</ns>{revisions}</page>")
    };
    let pages =
        [page("Beta/Jobs", 0, &(revision(1, 121) + &revision(2, 120))), page("Talk:Beta", 1, &revision(1, 121))];
    let export = format!("<mediawiki>{}</mediawiki>", pages.concat());
    assert_only_long_jobs_fail(&[("wiki.xml", &export), ("other.xml", "<a>salloc -t 121</a>")]);
    assert_contains(&docs("", &[("wiki.xml", &export)]).run(&["lint", "."]).stderr, "in the page \"Beta/Jobs\"");

    let cut = docs("", &[("wiki.xml", &export[..200])]).run(&["lint", "."]).expect_status(1);
    assert_contains(&cut.stderr, "wiki.xml is not a whole MediaWiki export");
}
