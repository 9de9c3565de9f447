// Tells the stylesheet what it cannot see: how long a piece of text is.

// A line may break after any hyphen, which would split a flag.
for (const code of all("main code:not(pre *, .not-prose *)")) {
  if (code.textContent.length <= 28) code.classList.add("unbroken");
}

for (const cell of all("main td:not(.not-prose *)")) {
  const isQuantity = cell.textContent.length <= 15 && /\d/.test(cell.textContent);
  if (isQuantity) cell.classList.add("unbroken");
  else if (cell.textContent.length > 45) cell.classList.add("wordy");
}
