// A plain script, since a browser refuses modules to a page that is opened from a file.
"use strict";

import("./page.js").catch((/** @type {unknown} */ cause) => {
  const message = document.getElementById("message");
  document.body.dataset["state"] = "failed";
  if (message) {
    message.textContent =
      location.protocol === "file:"
        ? "A browser plays this page only from a web server. Upload the whole folder, or run " +
          "“python -m http.server --bind 127.0.0.1” in it and open the address that it prints."
        : `The page's script did not load: ${String(cause)}`;
  }
});
