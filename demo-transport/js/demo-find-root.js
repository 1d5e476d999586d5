// Inline in a static demo's page, for when a host gives that page for a deep link and the shim is not beside it.
if (!("backlot" in window)) {
  stop();
  void (async () => {
    for (let folder = new URL(".", location.href); ; folder = new URL("..", folder)) {
      const reply = await fetch(new URL("backlot/session.json", folder));
      const isRoot = reply.ok && (await reply.text()).startsWith("{");
      const rest = location.href.slice(folder.href.length);
      if (isRoot && !rest.startsWith("?/")) return location.replace(`${folder}?/${rest}`);
      if (folder.pathname === "/") return;
    }
  })();
}
