// A refresh drops the fragment of the old address, so follow the link with it first.
{
  const target = new URL(document.links[0].href);
  target.hash ||= location.hash;
  location.replace(target);
}
