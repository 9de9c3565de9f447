// A frame of code or a table is a stop for the Tab key only while it has something to scroll.

{
  const sizes = new ResizeObserver((entries) => {
    for (const { target } of entries) {
      if (target.scrollWidth > target.clientWidth) target.setAttribute("tabindex", "0");
      else target.removeAttribute("tabindex");
    }
  });
  for (const frame of all("main :is(pre, table, .md-typeset__table, .table-wrap):not(.not-prose *)")) {
    sizes.observe(frame);
  }
}
